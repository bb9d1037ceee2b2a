"""The rules of marking, applied to one notebook. This side holds the reference and the verdict."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from autograder import course, exercises
from autograder.exercises import Exercise
from autograder.kit import judge
from autograder.kit.checking import unwritten
from autograder.kit.diagnosis import diagnose_syntax
from autograder.kit.probe import Outcome
from autograder.kit.spec import Case
from autograder.kit.verdict import Diagnosis, Finding, Verdict, conclude
from autograder.notebook.program import plan
from autograder.sandbox.child import Crash
from autograder.sandbox.run import Run
from autograder.sandbox.sandbox import Sandbox
from autograder.sandbox.serving import server_of

_MAX_MESSAGE = 2000
_CRASHES = {
    "time": Finding("never-ends", "It was still running when its time ran out.", "python-loops"),
    "memory": Finding(None, "It used more memory than grading allows."),
    "disk": Finding(None, "It wrote more files than grading allows."),
    None: Finding(None, "It made Python itself stop, so nothing came back."),
}


@dataclass(frozen=True)
class _Attempt:
    """An answer on some cases. `served` names the earlier answers that the reference replaced."""

    marks: judge.Marks
    served: tuple[str, ...]
    outcomes: Sequence[Outcome] = ()
    crash: Finding | None = None


class Marking:
    """All that feedback quotes is settled before the notebook sees a hidden case."""

    def __init__(
        self, sandbox: Sandbox, chapter: int, cells: Sequence[str], seed: int | None
    ) -> None:
        self._seed = seed
        self._exercises = {exercise.name: exercise for exercise in exercises.of_chapter(chapter)}
        stubs = {name: exercise.stub for name, exercise in self._exercises.items()}
        self.program = plan(cells, course.chapters()[chapter].text, stubs)
        self._run = Run(sandbox, self.program.statements, list(stubs))
        self._attempts: dict[str, _Attempt] = {}
        self.verdicts: dict[str, Verdict] = {}

    def try_public_cases(self) -> None:
        self._uses = self._run.load()
        for name, exercise in self._exercises.items():
            if name in self._uses:
                attempt = self._attempts[name] = self._best(exercise, exercise.cases_for(None))
                share, diagnosis = attempt.marks.share, self._diagnose(exercise, attempt)
            elif error := self.program.syntax_errors.get(name):
                share, diagnosis = 0, diagnose_syntax(error)
            else:
                share, diagnosis = 0, unwritten(f"No answer was found: {name} is not written.")
            self.verdicts[name] = conclude(exercises.bare_spec(exercise), share, diagnosis)

    def try_hidden_cases(self, name: str) -> Verdict:
        """Points need both: the lower of the two marks stands."""
        exercise, public = self._exercises[name], self.verdicts[name]
        if self._seed is not None and public.score:
            attempt = self._best(exercise, exercise.cases_for(self._seed))
            if attempt.marks.share < self._attempts[name].marks.share:
                families = ", ".join(sorted(attempt.marks.faults))
                self.lower(
                    name,
                    attempt.marks.share,
                    "It does worse on grading's own cases than on those that check() tries"
                    + (f" ({families})." if families else ".")
                    + " They are of the same kinds, with other numbers.",
                )
            elif public.status == "passed":
                self.verdicts[name] = replace(public, message=_passed(attempt, "every case"))
        return self.verdicts[name]

    def lower(self, name: str, share: float, reason: str) -> None:
        """Lower a mark for a fault that the public cases did not show."""
        before = self.verdicts[name]
        after = conclude(exercises.bare_spec(self._exercises[name]), share, Diagnosis(reason))
        if before.status == "failed":
            after = replace(before, score=after.score, message=f"{before.message}\n{reason}")
        self.verdicts[name] = after

    def call(self, name: str, args: tuple[Any, ...]) -> Outcome:
        """Call the student's function, for an author's own test."""
        served = self._attempts[name].served
        return self._observe(self._exercises[name], served, [args])[0]

    def close(self) -> None:
        self._run.close()

    def _best(self, exercise: Exercise, cases: Sequence[Case]) -> _Attempt:
        """One bug costs once: try again with right versions of the earlier answers it calls."""
        own = self._attempt(exercise, cases, ())
        if own.marks.share == 1:
            return own
        called = [
            n for n in exercises.bare_spec(exercise).earlier if n in self._uses[exercise.name]
        ]
        doubtful = [
            n for n in called if n not in self.verdicts or self.verdicts[n].status != "passed"
        ]
        if not doubtful:
            return own
        helped = self._attempt(exercise, cases, tuple(doubtful))
        if helped.marks.share != own.marks.share:
            return max(own, helped, key=lambda attempt: attempt.marks.share)
        # A function of the student's may share only its name with an exercise.
        raised = [sum(o.failure is not None for o in a.outcomes) for a in (own, helped)]
        return helped if raised[1] <= raised[0] else own

    def _attempt(
        self, exercise: Exercise, cases: Sequence[Case], served: tuple[str, ...]
    ) -> _Attempt:
        try:
            outcomes = self._observe(exercise, served, [case.args for case in cases])
        except Crash as crash:
            return _Attempt(judge.Marks(0), served, crash=_CRASHES[crash.limit])
        return _Attempt(
            judge.mark(exercises.bare_spec(exercise), cases, outcomes), served, outcomes
        )

    def _observe(
        self, exercise: Exercise, served: tuple[str, ...], calls: list[tuple[Any, ...]]
    ) -> list[Outcome]:
        serve = server_of({name: exercises.catalog()[name].reference for name in served})
        return self._run.ask("observe", exercise.name, served, calls, exercise.rules, serve=serve)

    def _diagnose(self, exercise: Exercise, attempt: _Attempt) -> Diagnosis:
        if attempt.marks.share == 1:
            return Diagnosis(_passed(attempt, f"all {len(attempt.outcomes)} cases"))
        if attempt.crash:
            return Diagnosis("", (attempt.crash,))
        serve = server_of({name: exercises.catalog()[name].reference for name in attempt.served})
        request = exercise.name, attempt.served, _pickled_spec(exercise), attempt.outcomes
        try:
            return _cleaned(self._run.ask("diagnose", *request, serve=serve))
        except Crash:
            return Diagnosis("It fails some of the cases, and the cause could not be found.")


def _passed(attempt: _Attempt, cases: str) -> str:
    if not attempt.served:
        return f"Right on {cases}."
    return f"Right on {cases}, once it is given a right {' and '.join(attempt.served)} to call."


@cache
def _pickled_spec(exercise: Exercise) -> bytes:
    return pickle.dumps(exercises.public_spec(exercise))


def _cleaned(told: Diagnosis) -> Diagnosis:
    """A diagnosis is made beside the student's code, so it is cut down to short, plain text."""

    def text(value: object, length: int = _MAX_MESSAGE) -> str:
        return str(value or "")[:length].encode(errors="replace").decode()

    findings = tuple(
        Finding(
            text(found.kind, 60) or None,
            text(found.text),
            text(found.section, 60) or None,
            found.line if type(found.line) is int and 0 < found.line < 10**6 else None,
        )
        for found in told.findings[:4]
    )
    return Diagnosis(text(told.seen), findings, bool(told.missing))
