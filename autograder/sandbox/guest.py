"""The student's side of the conversation: run statements, call answers, reply with plain data.

Nothing here is trusted. The grader takes a reply only as a claim about what a function returned.
"""

import builtins
import contextlib
import marshal
import os
import pickle
import random
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import IO, Any

import numpy as np

from autograder.kit import checking, source, wire
from autograder.kit.diagnosis import diagnose
from autograder.kit.probe import Namespace, Outcome, Rules, StepCounter, observe, quiet
from autograder.kit.verdict import Diagnosis
from autograder.sandbox import selftest
from autograder.sandbox.limits import LINES_PER_STATEMENT


@dataclass(frozen=True)
class Step:
    """A compiled statement, and the names that it binds."""

    code: bytes
    binds: frozenset[str]
    is_import: bool


class _Ignored:
    """Stands in for IPython's shell and `display`, and does nothing."""

    def __call__(self, *args: object, **options: object) -> "_Ignored":
        return self

    def __getattr__(self, name: str) -> "_Ignored":
        if name.startswith("__"):
            raise AttributeError(name)
        return self


def prepare() -> None:
    """Make this process look enough like a notebook's kernel."""
    checking.enabled = False
    # Without its pauses, a loop that sleeps runs out of lines at once.
    time.sleep = lambda seconds: None
    sys.breakpointhook = _Ignored()
    vars(builtins).update(get_ipython=_Ignored(), display=_Ignored())
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    random.seed(0)
    np.random.seed(0)


class Guest:
    def __init__(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._requests, self._replies = requests, replies
        self._namespace: Namespace = {"__name__": "__main__"}

    def serve(self) -> None:
        """Do as asked until the grader hangs up. Only requests, which are trusted, are pickled."""
        with contextlib.suppress(EOFError):
            while True:
                method, args = pickle.load(self._requests)
                self._send("reply", getattr(self, method)(*args))

    def load(
        self, cells: dict[str, str], steps: Sequence[Step], answers: Sequence[str]
    ) -> dict[str, list[str]]:
        """Run a notebook. Return the names that each answer uses, for those that are defined."""
        for name, text in cells.items():
            source.remember(name, text)
        namespace, folder = self._namespace, Path.cwd()
        kept: Namespace = {}
        with quiet():
            too_early = [k for k, step in enumerate(steps) if not self._run(k, step, answers, kept)]
            for k in too_early:
                if not steps[k].binds <= namespace.keys():
                    self._run(k, steps[k], answers, kept)
        os.chdir(folder)
        # `cost = cost(X, y, theta)` or `sum = 0` further down must not undo a function.
        for name in namespace.keys() & vars(builtins).keys() - {"__name__"}:
            if not callable(namespace[name]):
                del namespace[name]
        namespace.update(kept)
        defined = [name for name in answers if name in kept]
        return {name: sorted(source.reach(name, namespace)) for name in defined}

    def observe(
        self, name: str, served: Sequence[str], calls: Sequence[tuple[Any, ...]], rules: Rules
    ) -> list[Outcome]:
        with self._serving(served):
            return observe(self._namespace[name], self._namespace, calls, rules)

    def diagnose(
        self, name: str, served: Sequence[str], spec: bytes, outcomes: Sequence[Outcome]
    ) -> Diagnosis:
        with self._serving(served):
            return diagnose(pickle.loads(spec), self._namespace[name], self._namespace, outcomes)

    def attempt(self, readable: str, private: Sequence[str], folder: str) -> list[str]:
        return selftest.problems(readable, private, folder)

    def _run(self, index: int, step: Step, answers: Sequence[str], kept: Namespace) -> bool:
        """Run a statement and keep the functions that it made. False if it lacked a name."""
        # Said first, in case the statement never returns.
        self._send("running", index)
        before = {name: self._namespace.get(name) for name in step.binds}
        counter = StepCounter(self._namespace, LINES_PER_STATEMENT)
        try:
            counter.run(exec, marshal.loads(step.code), self._namespace)
        except NameError:
            return False
        except BaseException:
            return True
        finally:
            for name, old in before.items():
                value = self._namespace.get(name)
                is_code = callable(value) or isinstance(value, ModuleType)
                # NumPy has a `gradient` too: importing it is no answer.
                if is_code and value is not old and not (step.is_import and name in answers):
                    kept[name] = value
        return True

    @contextlib.contextmanager
    def _serving(self, names: Sequence[str]) -> Iterator[None]:
        """Put the grader's right answers in place of these, for a while."""
        own = {name: self._namespace[name] for name in names if name in self._namespace}
        self._namespace.update({name: self._remote(name) for name in names})
        try:
            yield
        finally:
            for name in names:
                self._namespace.pop(name, None)
            self._namespace.update(own)

    def _remote(self, name: str) -> Callable[..., Any]:
        def call(*args: Any, **options: Any) -> Any:
            self._send("call", (name, args, options))
            result = pickle.load(self._requests)
            if isinstance(result, BaseException):
                raise result
            return result

        return call

    def _send(self, kind: str, body: object) -> None:
        self._replies.write(f"{wire.dumps([kind, body])}\n".encode())
        self._replies.flush()


def silence() -> None:
    """Cut the standard streams off, so that no print reaches the grader or fills its disk."""
    null = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(null, stream)
