"""The rules of marking, applied to one notebook. This side holds the reference and the verdict."""

import importlib.util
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
from autograder.sandbox.guest import Setting
from autograder.sandbox.launch import Fault
from autograder.sandbox.run import Run
from autograder.sandbox.sandbox import Sandbox
from autograder.sandbox.serving import server_of

_MAX_MESSAGE = 2000
_UNDEFINED = ("NameError", "ModuleNotFoundError")
_COMMON_PACKAGES = "jax numba pandas scipy seaborn sklearn statsmodels sympy tensorflow torch tqdm"
_CRASHES = {
    "time": Finding("never-ends", "It was still running when its time ran out.", "python-loops"),
    "memory": Finding(None, "It used more memory than grading allows."),
    "disk": Finding(None, "It wrote more files than grading allows."),
    None: Finding(None, "It made Python itself stop, so nothing came back."),
}


@dataclass(frozen=True)
class _Attempt:
    """An answer on some cases."""

    marks: judge.Marks
    setting: Setting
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
        self._loaded = self._run.load()
        for name, exercise in self._exercises.items():
            if name in self._loaded:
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
        exercise, setting = self._exercises[name], self._attempts[name].setting
        return self._ask("observe", exercise, setting, [args], exercise.rules)[0]

    def close(self) -> None:
        self._run.close()

    def _best(self, exercise: Exercise, cases: Sequence[Case]) -> _Attempt:
        """Try an answer as the notebook leaves it, then with better helpers if it has any."""
        uses, was_rebound = self._loaded[exercise.name]
        best = self._attempt(exercise, cases, Setting())
        if best.marks.share < 1 and was_rebound:
            best = _better(best, self._attempt(exercise, cases, Setting(as_written=True)))
        # One bug costs once: the reference stands in for earlier answers that have not passed.
        passed = {name for name, verdict in self.verdicts.items() if verdict.status == "passed"}
        earlier = exercises.bare_spec(exercise).earlier
        served = tuple(name for name in earlier if name in uses and name not in passed)
        if best.marks.share < 1 and served:
            helped = self._attempt(exercise, cases, replace(best.setting, served=served))
            best = _better(best, helped)
        return best

    def _attempt(self, exercise: Exercise, cases: Sequence[Case], setting: Setting) -> _Attempt:
        try:
            calls = [case.args for case in cases]
            outcomes = self._ask("observe", exercise, setting, calls, exercise.rules)
        except Crash as crash:
            return _Attempt(judge.Marks(0), setting, crash=_CRASHES[crash.limit])
        marks = judge.mark(exercises.bare_spec(exercise), cases, outcomes)
        return _Attempt(marks, setting, outcomes)

    def _ask(self, method: str, exercise: Exercise, setting: Setting, *args: Any) -> Any:
        serve = server_of({name: exercises.catalog()[name].reference for name in setting.served})
        return self._run.ask(method, exercise.name, setting, *args, serve=serve)

    def _diagnose(self, exercise: Exercise, attempt: _Attempt) -> Diagnosis:
        if attempt.marks.share == 1:
            return Diagnosis(_passed(attempt, f"all {len(attempt.outcomes)} cases"))
        if attempt.crash:
            return Diagnosis("", (attempt.crash,))
        if any(o.failure and o.failure.kind in _UNDEFINED for o in attempt.outcomes):
            self._require_packages(exercise.name)
        request = attempt.setting, _pickled_spec(exercise), attempt.outcomes
        try:
            return _cleaned(self._ask("diagnose", exercise, *request))
        except Crash:
            return Diagnosis("It fails some of the cases, and the cause could not be found.")

    def _require_packages(self, name: str) -> None:
        """An answer may be right with a package that the student has and this machine lacks."""
        uses = set(self._loaded[name][0])
        for statement in self.program.statements:
            if statement.is_import and not uses.isdisjoint(statement.binds):
                uses.update(statement.code.co_names)
        roots = {used.partition(".")[0] for used in uses}
        for package in sorted(roots.intersection(_COMMON_PACKAGES.split())):
            if importlib.util.find_spec(package) is None:
                raise Fault(f"{name} uses the package {package}, which is not installed here")


def _better(first: _Attempt, second: _Attempt) -> _Attempt:
    """By marks, then by fewer exceptions. A tie goes to the second, with fewer excuses."""

    def merit(attempt: _Attempt) -> tuple[float, int]:
        return attempt.marks.share, sum(o.failure is None for o in attempt.outcomes)

    return max(second, first, key=merit)


def _passed(attempt: _Attempt, cases: str) -> str:
    if not (served := attempt.setting.served):
        return f"Right on {cases}."
    return f"Right on {cases}, once it is given a right {' and '.join(served)} to call."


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
