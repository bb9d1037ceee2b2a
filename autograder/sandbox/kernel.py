"""Run a notebook's statements in the child, and undo the accidents of running them all in order."""

import builtins
import itertools
import marshal
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from autograder.kit.probe import Namespace, StepCounter, quiet
from autograder.kit.source import reach
from autograder.sandbox.limits import LINES_PER_STATEMENT

_BUILTINS = dict(vars(builtins))


@dataclass(frozen=True)
class Step:
    """A compiled statement, the name of its cell, and the names that it binds."""

    code: bytes
    cell: str
    binds: frozenset[str]
    is_import: bool
    is_function: bool


class Kernel:
    def __init__(self) -> None:
        self.namespace: Namespace = {"__name__": "__main__"}
        # For each answer: its own name and those it uses, where rebound since, with the old values.
        self.as_written: dict[str, Namespace] = {}
        # The last function or module that each name held.
        self._code: Namespace = {}
        # The last function that was written out under each name.
        self._written: Namespace = {}

    def run(
        self, steps: Sequence[Step], answers: Sequence[str], announce: Callable[[int], None]
    ) -> dict[str, tuple[list[str], bool]]:
        """`announce` gets the index of each step before it runs, in case it never returns."""
        folder, too_early, after_cell = Path.cwd(), [], {}
        with quiet():
            for _, cell in itertools.groupby(enumerate(steps), lambda pair: pair[1].cell):
                before = [self._written.get(name) for name in answers]
                for index, step in cell:
                    announce(index)
                    if not self._execute(step, answers):
                        too_early.append(index)
                for name, old in zip(answers, before, strict=True):
                    if (written := self._written.get(name)) is not old:
                        after_cell[name] = _BUILTINS | self.namespace | {name: written}
            for index in too_early:
                if not steps[index].binds <= self.namespace.keys():
                    announce(index)
                    self._execute(steps[index], answers)
        os.chdir(folder)
        self._restore_functions()
        uses = {}
        for name in filter(self._code.__contains__, answers):
            then = after_cell.get(name, {})
            uses[name] = {*reach(name, self.namespace), *reach(name, self.namespace, then)}
            self.as_written[name] = {
                key: then[key]
                for key in (uses[name] | {name}) & then.keys() & self.namespace.keys()
                if then[key] is not self.namespace[key]
            }
        return {name: (sorted(uses[name]), bool(self.as_written[name])) for name in uses}

    def _execute(self, step: Step, answers: Sequence[str]) -> bool:
        """Run a statement and keep the functions that it made. False if it lacked a name."""
        before = {name: self.namespace.get(name) for name in step.binds}
        counter = StepCounter(self.namespace, LINES_PER_STATEMENT)
        try:
            counter.run(exec, marshal.loads(step.code), self.namespace)
        except BaseException as error:
            return not isinstance(error, NameError)
        finally:
            for name, old in before.items():
                value = self.namespace.get(name)
                is_code = callable(value) or isinstance(value, ModuleType)
                # NumPy has a `gradient` too: importing it is no answer.
                if is_code and value is not old and not (step.is_import and name in answers):
                    self._code[name] = value
                    if step.is_function:
                        self._written[name] = value
        return True

    def _restore_functions(self) -> None:
        """`cost = cost(X, y, theta)` or `sum = 0` further down must not undo a function."""
        for name in self.namespace.keys() & _BUILTINS.keys() - {"__name__"}:
            if not callable(self.namespace[name]):
                del self.namespace[name]
        self.namespace.update(self._code)
