"""After grading: write everything, and replace the previous results."""

import re
from collections.abc import Iterator
from dataclasses import replace

from autograder.classroom.folder import MANUAL, Folder, State
from autograder.classroom.gradebook import Row
from autograder.classroom.notices import Outcome, notices
from autograder.classroom.outputs import write_records
from autograder.classroom.records import Record
from autograder.classroom.report import summary, write_report
from autograder.classroom.roster import Place
from autograder.classroom.sitting import Sitting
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
    excused: list[str] = []

    def noted() -> Iterator[Record]:
        for record in sitting.records():
            marks[record.key] = [record.score, record.auto_score]
            row = sitting.places.get(record.key, Place()).row
            if row and row.excused:
                excused.append(record.key)
            elif row and record.share is not None:
                shares.append((row, record.share))
            elif row and record.score is not None and record.points is None:
                raise CourseError(f"The mark of {record.key} cannot be scaled. Give --chapter.")
            yield record

    header = {"format": 1, "seed": previous.seed, "confinement": layers}
    overview = write_records(new, noted(), header, sitting.download.lms, sitting.scaled)
    overview.excused = len(excused)
    state = replace(previous, marks=marks, chapters=sorted(overview.chapters) or previous.chapters)
    if gradebook:
        # Without its points, which may change while the column stays the same.
        state = replace(state, column=re.sub(r" ?(\[.*\]|<.*>)", "", gradebook.column))
        order = {row.aliases: index for index, row in enumerate(gradebook.rows)}
        shares.sort(key=lambda share: order[share[0].aliases])
        gradebook.write_upload(new / "upload.csv", shares)
    _refuse_another_assignment(sitting, folder, previous, state)
    outcome = Outcome(previous, state, shares, overview.unanswered)
    advice = _BY_FORMGRADER if sitting.book else _BY_TABLE
    reported, told = (
        list(notices(sitting, folder, outcome, n)) for n in (_IN_REPORT, _IN_TERMINAL)
    )
    write_report(new / "report.html", overview, reported, advice)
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
