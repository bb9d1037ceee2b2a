"""Inside a worker: one pytest run that collects and runs notebooks as they arrive."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict

import pytest

from autograder import course, exercises
from autograder.errors import Fault
from autograder.plugin import Marks, Notebook, has_tests
from autograder.sandbox.sandbox import Sandbox
from autograder.workers.jobs import Job, Result, needs_review

# No file or variable configures this run, and it leaves out what costs time for every item.
_UNUSED = "cacheprovider terminal logging warnings faulthandler unraisableexception threadexception"
_ARGUMENTS = ["-c", os.devnull, "--noconftest", "--disable-plugin-autoload", "--capture=no"]


class _Stream(Marks):
    def __init__(
        self,
        sandbox: Sandbox,
        seed: int | None,
        jobs: Iterable[Job],
        send: Callable[[Result], None],
    ) -> None:
        self._sandbox, self._seed, self._jobs, self._send = sandbox, seed, jobs, send

    def pytest_collection(self) -> bool:
        """Nothing is collected ahead, so that memory does not grow with the class."""
        return True

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        gc.freeze()
        proved = set()
        for job in self._jobs:
            if job.chapter not in proved and has_tests(job.chapter):
                proved.add(job.chapter)
                if problem := self._fault_of_tests(session, job.chapter):
                    self._send({"error": problem})
                    break
            self._send(self._grade(session, job))
        return True

    def pytest_exception_interact(self, node: pytest.Item, call: pytest.CallInfo[None]) -> None:
        error = call.excinfo and call.excinfo.value
        if isinstance(error, pytest.FixtureLookupError):
            self._slip = (
                f"{node.name} asks for {error.argname}, which is no exercise or fixture. "
                "Name its parameter after the exercise that it tests."
            )
        elif isinstance(node, pytest.Function) and not isinstance(error, Fault):
            self._slip = f"{node.name} raises {error!r}. Mend the test."

    def _fault_of_tests(self, session: pytest.Session, chapter: int) -> str | None:
        """An author's test that the reference fails would cost the whole class its marks."""
        declared, self._slip = exercises.of_chapter(chapter), ""
        result = self._grade(session, Job(0, chapter, [exercise.solution for exercise in declared]))
        if result["reason"] and self._slip:
            return f"{declared[0].file}: {self._slip}"
        failed = [e for e in result["exercises"] if e["status"] != "passed"]
        causes = [f"{e['name']}: {e['message']}" for e in failed] or [result["reason"]]
        return causes[0] and f"{declared[0].file}: the reference fails a test there. {causes[0]}"

    def _grade(self, session: pytest.Session, job: Job) -> Result:
        points = exercises.points_of(job.chapter)
        notebook = Notebook.from_parent(
            session,
            name="notebook",
            sandbox=self._sandbox,
            chapter=job.chapter,
            cells=job.cells,
            seed=self._seed,
        )
        items = list(_items(notebook))
        for item, following in zip(items, [*items[1:], None], strict=True):
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        if notebook.fault:
            return needs_review(notebook.fault, points)
        verdicts, sources = notebook.marking.verdicts.values(), notebook.marking.program.sources
        return {
            "status": "graded",
            "reason": None,
            "score": round(sum(verdict.score for verdict in verdicts), 4),
            "points": points,
            "exercises": [asdict(v) | {"code": sources.get(v.name)} for v in verdicts],
        }


def _items(collector: pytest.Collector) -> Iterator[pytest.Item]:
    """As `Session.genitems`, which would keep every notebook until the run ends."""
    for node in collector.collect():
        yield from _items(node) if isinstance(node, pytest.Collector) else [node]


def run(
    sandbox: Sandbox, seed: int | None, jobs: Iterable[Job], send: Callable[[Result], None]
) -> None:
    left_out = [f"-pno:{plugin}" for plugin in _UNUSED.split()]
    arguments = [*_ARGUMENTS, f"--rootdir={course.package()}", *left_out]
    pytest.main(arguments, plugins=[_Stream(sandbox, seed, jobs, send)])
