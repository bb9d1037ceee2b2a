"""The output folder: one run at a time, and results replaced all together or not at all."""

import contextlib
import errno
import json
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from autograder import course
from autograder.errors import CourseError

WORKSPACE = ".course-grade"
RESULTS, MANUAL, STATE = "results.json", "manual.csv", ".course-grade.json"
# All that follows from RESULTS. What could be sent to an LMS by mistake is taken away first.
DERIVED = ("upload.csv", "feedback.zip", "feedback", "grades.csv", "report.html", STATE)
_OURS = (RESULTS, *DERIVED, ".gitignore")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@dataclass(frozen=True)
class State:
    """What the next run needs of this one, so that it never loads all the results."""

    # Below 2**53, so that every reader of JSON gets the same number.
    seed: int = field(default_factory=lambda: secrets.randbits(52))
    column: str | None = None
    chapters: list[int] = field(default_factory=list)
    # Each student's mark, and what it would be without a manual mark or a penalty.
    marks: dict[str, list[float | None]] = field(default_factory=dict)


@dataclass(frozen=True)
class Folder:
    """A run writes into `new`. Nothing of it shows in `path` before `commit`."""

    path: Path

    @property
    def new(self) -> Path:
        return self.path / WORKSPACE / "new"

    @property
    def _old(self) -> Path:
        return self.path / WORKSPACE / "old"

    def previous(self) -> State:
        if not (file := self.path / STATE).exists():
            return State()
        try:
            return State(**json.loads(file.read_bytes()))
        except (ValueError, TypeError) as error:
            raise CourseError(f"{file} is damaged. Delete it to grade with a new seed.") from error

    def provide(self, name: str, text: str) -> None:
        """Write a file that is the instructor's from then on."""
        if not os.path.lexists(self.path / name):
            (self.new / name).write_text(text, "utf-8")
            (self.new / name).rename(self.path / name)

    def commit(self, state: State) -> None:
        """Replacing RESULTS decides. At no moment do files of two runs lie side by side."""
        (self.new / STATE).write_text(json.dumps(vars(state)), "utf-8")
        for name in (RESULTS, STATE):
            with (self.new / name).open("rb+") as file:
                os.fsync(file.fileno())
        self._old.mkdir()
        _move(self.path, self._old)
        (self.new / RESULTS).replace(self.path / RESULTS)
        self.settle()

    def settle(self) -> None:
        """Finish or undo a commit, also that of a run that was killed, and clear the workspace."""
        if self._old.exists():
            _move(self._old if (self.new / RESULTS).exists() else self.new, self.path)
            shutil.rmtree(self._old)
        if self.new.exists():
            shutil.rmtree(self.new)


def default_folder(submissions: Path, column: str | None) -> Path:
    """By the column if possible: Canvas calls every download submissions.zip."""
    title = column or submissions.resolve().stem
    return Path("grades") / (re.sub(r"\W+", "-", title.casefold()).strip("-")[:100] or "class")


@contextlib.contextmanager
def claim(path: Path, inputs: list[Path]) -> Iterator[Folder]:
    _refuse_unsafe(path, inputs)
    (path / WORKSPACE).mkdir(parents=True, exist_ok=True)
    lock, folder = FileLock(path / WORKSPACE / "lock", blocking=False), Folder(path)
    try:
        lock.acquire()
    except Timeout:
        message = f"Another run is grading into {path}. Wait for it, or give another --out."
        raise CourseError(message) from None
    with contextlib.ExitStack() as stack:
        stack.callback(lock.release)
        folder.settle()
        stack.callback(folder.settle)
        folder.new.mkdir()
        ignored = "".join(f"/{name}\n" for name in (*_OURS, WORKSPACE, "manual*"))
        folder.provide(".gitignore", f"# Students' results stay out of git.\n{ignored}")
        try:
            yield folder
        except OSError as error:
            # A failed write does not name its file.
            if error.errno not in _NO_ROOM or error.filename:
                raise
            message = f"{error.strerror} while writing to {path}. Make room, or give another --out."
            raise CourseError(message) from error


def _refuse_unsafe(path: Path, inputs: list[Path]) -> None:
    out, advice = path.resolve(), "Give another folder with --out."
    sources = (course.root() / "chapters", course.root() / "_build" / "html")
    # Sphinx leaves searchindex.js at the top of a site.
    if any(f in sources or (f / "searchindex.js").exists() for f in (out, *out.parents)):
        raise CourseError(f"{path} is part of the book, where results would be public. {advice}")
    for given in inputs:
        if given.resolve() == out or any(given.resolve().is_relative_to(out / n) for n in _OURS):
            raise CourseError(f"Results in {path} would change {given}. {advice}")
    if not (out / WORKSPACE).is_dir():
        for name in _OURS:
            if os.path.lexists(out / name):
                raise CourseError(f"{path} holds a {name} that is not from grading. {advice}")


def _move(source: Path, target: Path) -> None:
    for name in DERIVED:
        if os.path.lexists(source / name):
            (source / name).replace(target / name)
