"""Known misconceptions: a few lines of wrong code beside an exercise, with a hint."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from autograder.kit.probe import Rules, observe
from autograder.kit.spec import Case, Mistake

Function = Callable[..., Any]


@dataclass(frozen=True, eq=False)
class KnownMistakes:
    wrong: list[Function] = field(default_factory=list, init=False, repr=False)

    def mistake(self, function: Function) -> Function:
        """Declare a mistake. Its name is its kind and its docstring is its hint."""
        self.wrong.append(function)
        return function

    def observed(self, cases: Sequence[Case], rules: Rules, section: str) -> tuple[Mistake, ...]:
        calls = [case.args for case in cases]
        return tuple(
            Mistake(
                function.__name__.replace("_", "-"),
                " ".join((inspect.getdoc(function) or "").split()),
                section,
                tuple(observe(function, {}, calls, rules)),
            )
            for function in self.wrong
        )
