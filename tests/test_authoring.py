"""The worked example of docs/authors.md, carried out on a copy of the course."""

import json
import re

import pytest

from autograder import course
from tests.commands import copy_course, results, run
from tests.notebooks import cells, notebook

MANUAL = (course.root() / "docs" / "authors.md").read_text("utf-8")
POINTS, REFERENCE, DECLARATION, CELL = (
    block for _, block in re.findall(r"^(```+)\w+\n(.*?)^\1$", MANUAL, re.MULTILINE | re.DOTALL)
)
SOLUTIONS, EXERCISES = "solutions/ch09_generalizing.py", "autograder/exercises/ch09_generalizing.py"
CHAPTER = "chapters/09_generalizing.md"
RIGHT = REFERENCE.replace(": Matrix", "").replace(": Vector", "").replace(" -> Vector", "")


def edit(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1) if old else f"{text}\n\n{new}", "utf-8")


@pytest.fixture
def edited(tmp_path):
    copy = copy_course(tmp_path / "course")
    edit(copy / "autograder/exercises/ch02_cost.py", POINTS, POINTS.replace(", 3,", ", 5,"))
    edit(copy / "_toc.yml", "      - file: chapters/07_learning_rate\n", "")
    edit(copy / SOLUTIONS, "", REFERENCE)
    edit(copy / EXERCISES, "", DECLARATION)
    edit(copy / CHAPTER, "## Recap", f"{CELL}\n## Recap")
    return copy


def test_example_takes_under_forty_lines():
    assert (REFERENCE + DECLARATION + CELL).count("\n") < 40


def test_edits_reach_the_build(edited):
    output = run("build", cwd=edited)
    assert f"Using the course in {edited}" in output
    assert "WARNING" not in output
    built = edited / "_build"
    assert not list(built.rglob("07_learning_rate*"))
    assert "def ridge(X, y, penalty)" in (built / "notebooks/09_generalizing.ipynb").read_text()
    frozen = json.loads((built / "notebooks/autograder/kit/frozen/cost.json").read_bytes())
    assert frozen["Spec"][:2] == ["cost", 5]


def test_edits_reach_grading(edited, tmp_path):
    answers = {
        "right": RIGHT,
        "shrinks": RIGHT.replace("[0] +", "[1] +"),
        "zero": RIGHT.replace("    D =", "    penalty = penalty or 1\n    D ="),
    }
    (folder := tmp_path / "class").mkdir()
    for student, answer in answers.items():
        (folder / f"{student}.ipynb").write_bytes(notebook([*cells(9), answer]))
    (folder / "two.ipynb").write_bytes(notebook(cells(2)))
    run("grade", folder, "--out", "out", cwd=edited)
    right, shrinks, two, zero = results(edited / "out")["submissions"]
    assert [entry["score"] for entry in (right, shrinks, two, zero)] == [14, 10, 12, 10]
    assert shrinks["exercises"][-1]["mistakes"] == ["shrinks-intercept"]
    assert "should be plain least squares" in zero["exercises"][-1]["message"]


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        (SOLUTIONS, "D = np.diag(", "D = np.diag((", SOLUTIONS),
        (SOLUTIONS, "D = np.diag(", "D = np.diagonl(", SOLUTIONS),
        (EXERCISES, "solutions.ridge", "solutions.rigde", EXERCISES),
        (EXERCISES, '{"penalty"', '{"penlty"', EXERCISES),
        (EXERCISES, "rng.uniform(0.5, 5)", "rng.unifrom(0.5, 5)", EXERCISES),
        (EXERCISES, "yield family, problem |", "yield problem |", EXERCISES),
        (EXERCISES, 'section="ridge"', 'section="rigde"', EXERCISES),
        (EXERCISES, "penalty * np.eye(", "penalty * np.eyes(", EXERCISES),
        (EXERCISES, "0), [1, 2])", "0), [2, 1])", EXERCISES),
        (CHAPTER, "\nridge\n", "\nrigde\n", CHAPTER),
    ],
)
def test_slip_gets_an_error_that_names_its_file(edited, file, old, new, named):
    edit(edited / file, old, new)
    assert named in run("build", cwd=edited, succeeds=False).splitlines()[-1]
