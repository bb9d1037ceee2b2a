"""The class at a glance, gathered one record at a time."""

import statistics
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from autograder.classroom.records import Record

BANDS = 10


class Line(NamedTuple):
    """A student in the report's table. `exercises` has a letter for the status of each."""

    key: str
    name: str
    chapter: int | None
    score: float | None
    points: float | None
    exercises: str
    mistakes: list[str]
    remarks: str
    feedback: str


@dataclass
class Mistake:
    """`example` is what a student was told: one who made it `alone`, if there is one."""

    exercise: str
    kind: str
    example: str
    readings: list[dict[str, Any]]
    alone: bool = False
    students: list[Line] = field(default_factory=list)

    @property
    def label(self) -> str:
        return f"{self.exercise}: {self.kind}"


@dataclass
class Overview:
    lines: list[Line] = field(default_factory=list)
    reviews: list[Line] = field(default_factory=list)
    shares: list[float] = field(default_factory=list)
    chapters: set[int] = field(default_factory=set)
    late: int = 0
    manual: int = 0
    excused: int = 0
    # Who has a mark but no entry in feedback.zip.
    unanswered: list[str] = field(default_factory=list)
    # How many passed, failed and left out each exercise, by chapter and name.
    outcomes: dict[tuple[int | None, str], Counter[str]] = field(default_factory=dict)
    _mistakes: dict[tuple[str, str], Mistake] = field(default_factory=dict)

    def add(self, record: Record) -> None:
        letters = "".join(exercise["status"][0] for exercise in record.exercises)
        remarks = " ".join(_remarks(record))
        marks = (record.chapter, record.score, record.points, letters)
        line = Line(record.key, record.name, *marks, [], remarks, record.feedback)
        self.lines.append(line)
        self.late += bool(record.late)
        self.manual += record.manual
        if record.score is None:
            self.reviews.append(line)
            return
        if record.share is not None:
            self.shares.append(record.share)
        if record.chapter:
            self.chapters.add(record.chapter)
        for exercise in record.exercises:
            name = exercise["name"]
            self.outcomes.setdefault((record.chapter, name), Counter())[exercise["status"]] += 1
            for kind in exercise["mistakes"]:
                first = Mistake(name, kind, exercise["message"], exercise["readings"])
                mistake = self._mistakes.setdefault((name, kind), first)
                if len(exercise["mistakes"]) == 1 and not mistake.alone:
                    mistake.example, mistake.readings = first.example, first.readings
                    mistake.alone = True
                mistake.students.append(line)
                line.mistakes.append(mistake.label)

    @property
    def mistakes(self) -> list[Mistake]:
        """The commonest first."""
        return sorted(self._mistakes.values(), key=lambda mistake: -len(mistake.students))

    @property
    def bands(self) -> list[int]:
        """How many marks fall in each tenth. Full marks have a band of their own, the last."""
        counts = Counter(min(int(round(share * BANDS, 6)), BANDS) for share in self.shares)
        return [counts[band] for band in range(BANDS + 1)]

    @property
    def averages(self) -> str:
        if not self.shares:
            return "No marks yet"
        median, mean = statistics.median(self.shares), statistics.fmean(self.shares)
        return f"Median {median:.0%}, mean {mean:.0%}"


def _remarks(record: Record) -> list[str]:
    remarks = [record.reason or "", "Late." * bool(record.late), "Manual mark." * record.manual]
    return list(filter(None, [*remarks, *record.notes]))
