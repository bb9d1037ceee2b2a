"""This machine's worker processes. Any thread may hand them jobs; a lost worker is replaced."""

import contextlib
import json
import subprocess
from collections.abc import Sequence
from typing import Any

from autograder import course
from autograder.errors import CourseError, Fault
from autograder.sandbox.launch import python
from autograder.workers.jobs import Job, Result, Settings, needs_review

_TRIES = 3

# The layers of confinement, and each job's key with its result.
Batch = tuple[list[str], list[tuple[int, Result]]]


class _Worker:
    def __init__(self, settings: Settings) -> None:
        pipe, address = subprocess.PIPE, {"COURSE_URL": course.address()}
        self._process = python("autograder.workers.worker", stdin=pipe, stdout=pipe, env=address)
        self._confinement: list[str] | None = None
        self._send(vars(settings))

    def confinement(self) -> list[str]:
        if self._confinement is None:
            self._confinement = self._receive()["confinement"]
        return self._confinement

    def grade(self, job: Job) -> Result:
        self._send(vars(job))
        return self._receive()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()

    def _send(self, message: dict[str, Any]) -> None:
        assert self._process.stdin
        # If the worker is gone, the next read says so.
        with contextlib.suppress(OSError):
            self._process.stdin.write(f"{json.dumps(message)}\n".encode())
            self._process.stdin.flush()

    def _receive(self) -> dict[str, Any]:
        assert self._process.stdout
        try:
            message = json.loads(self._process.stdout.readline())
        except ValueError:
            raise Fault("its worker stopped") from None
        if "error" in message:
            raise CourseError(message["error"])
        return message


class Crew:
    """One worker starts at once, and another whenever a job finds none idle."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._closed = settings, False
        self._all: list[_Worker] = []
        self._idle = [self._hire()]

    def grade(self, jobs: Sequence[Job]) -> Batch:
        graded = [self._grade(job) for job in jobs]
        return graded[0][0], [
            (job.key, result) for job, (_, result) in zip(jobs, graded, strict=True)
        ]

    def close(self) -> None:
        self._closed = True
        for worker in self._all:
            worker.close()

    def _hire(self) -> _Worker:
        self._all.append(worker := _Worker(self._settings))
        if self._closed:
            worker.close()
        return worker

    def _grade(self, job: Job) -> tuple[list[str], Result]:
        confinement = None
        for _ in range(_TRIES):
            try:
                worker = self._idle.pop()
            except IndexError:
                worker = self._hire()
            try:
                confinement = worker.confinement()
                result = worker.grade(job)
            except Fault:
                worker.close()
            else:
                self._idle.append(worker)
                return confinement, result
        if confinement is None:
            raise CourseError("No worker would start. Mend the error above, then grade again.")
        return confinement, needs_review(str(Fault("its worker stopped each time")))
