"""After grading: write everything, say what changed, and replace the previous results."""

import re
from collections.abc import Iterator
from dataclasses import replace

from autograder.classroom.downloads import CANVAS
from autograder.classroom.folder import MANUAL, Folder, State
from autograder.classroom.gradebook import Row
from autograder.classroom.outputs import write_records
from autograder.classroom.records import Record
from autograder.classroom.report import summary, write_report
from autograder.classroom.roster import Place
from autograder.classroom.sitting import Sitting
from autograder.classroom.words import figure, listed
from autograder.errors import CourseError

_IN_TERMINAL, _IN_REPORT = 10, 500
_BY_TABLE = (
    f"Replace the file, or give a mark out of the chapter's points in {MANUAL}; then grade again."
)
_BY_FORMGRADER = "Replace the file, or mark each exercise in formgrader; then grade again."


def conclude(sitting: Sitting, folder: Folder, previous: State, layers: list[str]) -> list[str]:
    """Returns the lines for the terminal."""
    gradebook, new = sitting.gradebook, folder.new
    marks: dict[str, list[float | None]] = {}
    shares: list[tuple[Row, float]] = []

    def noted() -> Iterator[Record]:
        for record in sitting.records():
            marks[record.key] = [record.score, record.auto_score]
            row = sitting.places.get(record.key, Place()).row
            if row and not row.excused and record.share is not None:
                shares.append((row, record.share))
            elif row and record.score is not None and record.points is None:
                raise CourseError(f"The mark of {record.key} cannot be scaled. Give --chapter.")
            yield record

    header = {"format": 1, "seed": previous.seed, "confinement": layers}
    overview = write_records(new, noted(), header, sitting.download.lms)
    state = replace(previous, marks=marks, chapters=sorted(overview.chapters) or previous.chapters)
    if gradebook:
        # Without its points, which may change while the column stays the same.
        state = replace(state, column=re.sub(r" ?(\[.*\]|<.*>)", "", gradebook.column))
        order = {row.aliases: index for index, row in enumerate(gradebook.rows)}
        gradebook.write_upload(
            new / "upload.csv", sorted(shares, key=lambda s: order[s[0].aliases])
        )
    _refuse_another_assignment(sitting, folder, previous, state)

    def notices(most: int) -> list[str]:
        return [*_changes(sitting, previous, state, most), *_warnings(sitting, folder, most)]

    advice = _BY_FORMGRADER if sitting.book else _BY_TABLE
    write_report(new / "report.html", overview, notices(_IN_REPORT), advice)
    told = notices(_IN_TERMINAL)
    if sitting.book:
        sitting.book.store(sitting.students, sitting.records())
    folder.commit(state)
    return told + summary(overview, folder.path)


def _refuse_another_assignment(sitting: Sitting, folder: Folder, was: State, now: State) -> None:
    """A folder named with --out is the instructor's to reuse, unless it holds manual marks."""
    if sitting.book or (sitting.options.out and not sitting.entries):
        return
    if was.chapters and set(was.chapters).isdisjoint(now.chapters):
        held = f"chapter {was.chapters[0]}"
    elif was.column and was.column != now.column:
        held = f'the column "{was.column}"'
    elif was.marks and was.marks.keys().isdisjoint(now.marks):
        held = "other students"
    else:
        return
    raise CourseError(
        f"{folder.path} holds the results of {held}. "
        "Give this assignment a folder of its own with --out."
    )


def _changes(sitting: Sitting, was: State, now: State, most: int) -> Iterator[str]:
    if not was.marks:
        return

    def mark(state: State, key: str) -> str:
        return figure(state.marks[key][0]) or "needs review"

    both = [key for key in now.marks if key in was.marks]
    moved = [f"{k} {mark(was, k)} → {mark(now, k)}" for k in both if mark(was, k) != mark(now, k)]
    yield f"Marks that moved: {listed(moved, most) or 'none'}."
    if new := [f"{key} ({mark(now, key)})" for key in now.marks if key not in was.marks]:
        yield f"New since the last run: {listed(new, most)}."
    if gone := [key for key in was.marks if key not in now.marks]:
        yield f"No longer among the submissions: {listed(gone, most)}."
    manual = {key for key, entry in sitting.entries.items() if entry.mark is not None}
    if stale := [key for key in both if key in manual and was.marks[key][1] != now.marks[key][1]]:
        yield f"The work has changed, but the manual mark still stands: {listed(stale, most)}."


def _warnings(sitting: Sitting, folder: Folder, most: int) -> Iterator[str]:
    download, options = sitting.download, sitting.options
    yield from download.notices
    if support := [f.path for s in download.submissions if sitting.is_support(s) for f in s.files]:
        yield f"Passed over, as they hold no answers: {listed(support, most)}."
    if options.deadline and download.lms == CANVAS:
        yield "Canvas gives no times, so its own LATE mark was used and not --due."
    if sitting.gradebook:
        yield from _about_the_upload(sitting, most)
    elif (folder.path / "upload.csv").exists():
        yield "Removed the last run's upload.csv. Give --gradebook for a new one."
    if unread := [file.name for file in folder.path.glob("manual*") if file.name != MANUAL]:
        yield f"Not read: {listed(unread)}. Manual marks count only in {folder.path / MANUAL}."
    if not options.out:
        yield from _marks_elsewhere(sitting, folder)
    if options.sandbox == "none":
        yield "Students' code ran without confinement."


def _about_the_upload(sitting: Sitting, most: int) -> Iterator[str]:
    assert sitting.gradebook is not None
    placed = {place.row.aliases for place in sitting.places.values() if place.row}
    absent = [row.name or row.id for row in sitting.gradebook.rows if row.aliases not in placed]
    if absent := [name for name in absent if name != "Student, Test"]:
        yield f"In the gradebook, but with no file known to be theirs: {listed(absent, most)}."
    for key, entry in sitting.entries.items():
        if entry.mark is not None and (doubt := sitting.places[key].doubt):
            yield f"The manual mark of {key} is not in the upload. {doubt} Fill in gradebook_id."
    if groups := [key for key, place in sitting.places.items() if place.note]:
        yield f"Named unlike their gradebook rows, as a group's work is: {listed(groups, most)}."


def _marks_elsewhere(sitting: Sitting, folder: Folder) -> Iterator[str]:
    """A renamed download gets a new folder, and would leave its manual marks behind."""
    for table in folder.path.parent.glob(f"*/{MANUAL}"):
        other = Folder(table.parent)
        filled = len(table.read_bytes().split()) > 1
        if other != folder and filled and other.previous().chapters == [sitting.usual_chapter]:
            yield f"{table} is for the same chapter and was not used. To use it: --out {other.path}"
