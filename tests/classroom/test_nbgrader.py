"""`course grade` in place of `nbgrader autograde`."""

import csv
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbgrader.api import Gradebook

from tests.classroom.classes import CHAPTER_1, CHAPTER_1_POINTS, RIGHT, SEVEN, snapshot, write

SUBMITTED = {
    "alpha/02_cost/Copy of 02_cost.ipynb": SEVEN,
    "alpha/02_cost/timestamp.txt": b"2031-03-05 10:00:00.000000 UTC",
    "alpha/01_hypothesis/01_hypothesis.ipynb": CHAPTER_1,
    "bravo/02_cost/02_cost.ipynb": RIGHT[:-9],
    "bravo/02_cost/timestamp.txt": b"2031-03-05T01:00:00+02:00",
    "bravo/essay/essay.ipynb": RIGHT,
}


@pytest.fixture
def directory(built, tmp_path):
    shutil.copytree(built / "nbgrader", tmp_path / "course")
    write(tmp_path / "course" / "submitted", SUBMITTED)
    return tmp_path / "course"


def gradebook(directory):
    return Gradebook(f"sqlite:///{directory / 'gradebook.db'}")


def nbgrader(directory, *arguments):
    subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=directory, check=True)


def test_nbgraders_own_commands_take_up_the_marks(grade, directory):
    run = grade(directory)
    expected = {"alpha/02_cost": 7, "alpha/01_hypothesis": CHAPTER_1_POINTS, "bravo/02_cost": None}
    assert run.scores == expected
    assert run.results["seed"] == int((directory / "hidden" / "seed.txt").read_text())
    assert "submitted/bravo/essay" in run.said
    assert snapshot(directory / "submitted") == SUBMITTED
    nbformat.validate(nbformat.read(directory / "autograded/alpha/02_cost/02_cost.ipynb", 4))
    nbgrader(directory, "generate_assignment", "02_cost", "--force")
    nbgrader(directory, "generate_feedback", "02_cost", "--student", "alpha")
    nbgrader(directory, "export")
    assert "✗ cost" in (directory / "feedback/alpha/02_cost/02_cost.html").read_text("utf-8")
    rows = csv.DictReader((directory / "grades.csv").read_text().splitlines())
    assert ("alpha", "02_cost", "7.0") in [
        (r["student_id"], r["assignment"], r["score"]) for r in rows
    ]
    with gradebook(directory) as book:
        assert book.find_submission("02_cost", "bravo").needs_manual_grade
        assert not book.find_submission("02_cost", "alpha").needs_manual_grade


def test_marks_and_due_dates_from_formgrader_are_kept_and_count(grade, directory):
    grade(directory, "--chapter", 2)
    with gradebook(directory) as book:
        book.update_or_create_assignment("02_cost", duedate="2031-03-04 23:59:00 UTC")
        book.find_grade("check_cost", "02_cost", "02_cost", "alpha").manual_score = 1
        for mark in book.find_submission_notebook("02_cost", "02_cost", "bravo").grades:
            mark.manual_score = 1
        book.db.commit()
    run = grade(directory, "--chapter", 2, "--late-penalty", 50)
    assert run.scores == {"alpha/02_cost": 4, "bravo/02_cost": 4}
    with gradebook(directory) as book:
        submission = book.find_submission("02_cost", "alpha")
        assert (submission.score, submission.late_submission_penalty) == (8, 4)


def test_a_mark_that_nbgrader_could_not_show_is_refused(grade, directory, manual):
    manual("bravo,5")
    assert "formgrader" in grade(directory).refusal


def test_a_damaged_database_is_named(grade, directory):
    write(directory, {"gradebook.db": b"Not a database" * 100})
    assert "gradebook.db cannot be used" in grade(directory).refusal
