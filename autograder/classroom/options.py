"""What the instructor asks of a run."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from autograder.classroom.lateness import Deadline
from autograder.sandbox.launch import Mode


@dataclass(frozen=True)
class Options:
    """The options of `course grade`. `late_penalty` is the percentage that late work loses."""

    submissions: Path
    out: Path | None = None
    gradebook: Path | None = None
    column: str | None = None
    out_of: float | None = None
    chapter: int | None = None
    deadline: Deadline | None = None
    late_penalty: float = 0
    jobs: int | None = None
    sandbox: Mode = "strict"
    scheduler: str | None = None

    def is_late(self, time: datetime | None, marked: bool | None) -> bool | None:
        """By the due date where it and the time are known, else by the LMS's own mark."""
        return self.deadline.missed_by(time) if self.deadline and time else marked
