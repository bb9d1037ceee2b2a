"""What a right formula can still get wrong: integers, a constant column, an argument, a loop."""

import ast
import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from autograder.kit import judge
from autograder.kit.diagnosis import errors, rules_arrays, search
from autograder.kit.diagnosis.answer import Answer, Function
from autograder.kit.diagnosis.results import alike
from autograder.kit.diagnosis.rules import called
from autograder.kit.diagnosis.words import Pair
from autograder.kit.probe import Outcome
from autograder.kit.spec import Case
from autograder.kit.verdict import Finding

_OVERFLOW = Finding(
    "integer-overflow",
    "The powers are worked out in integers, which stop at about 9·10¹⁸ and then wrap round "
    "without a warning. Converting the result afterwards is too late.",
    "integer-overflow",
)
_TRUNCATION = Finding(
    "integer-truncation",
    "With integer inputs, numbers with decimals are stored in an array of integers, which drops "
    "the decimals. An array that is copied from another, or made like it, has the same dtype.",
    "numpy-integers",
)
_CONSTANT = Finding(
    "constant-column",
    "A column whose values are all equal has no spread. Which divisor does the task give it?",
    "constant-columns",
)
_LOOP = Finding(
    "not-vectorized",
    "Python runs more lines of your code when the input is larger, so there is a loop. This "
    "chapter asks for operations on whole arrays.",
    "no-loops",
)
_REPEATERS = {"map", "apply_along_axis", "vectorize", "fromfunction", "reduce"}


def changed_argument(answer: Answer, pairs: Sequence[Pair]) -> list[Finding]:
    for case, outcome in pairs:
        if outcome.changed:
            names = " and ".join(list(case.arguments)[k] for k in outcome.changed)
            text = (
                f"Your function changes the {names} that it was given, so the caller's data is "
                "different afterwards. A second name for an array, or a slice of it, is no copy."
            )
            finding = Finding("mutates-argument", text, "numpy-copies")
            return [_where_it_raises(answer, case, _read_only, finding)]
    return []


def integers(answer: Answer, case: Case, outcome: Outcome) -> Finding:
    if failure := outcome.failure:
        in_place = errors.is_in_place(failure)
        return errors.located(errors.IN_PLACE, failure) if in_place else errors.meaning(failure)
    if isinstance(case.expected, np.ndarray) and np.abs(case.expected).max() >= 2.0**63:
        return _OVERFLOW
    as_floats = [arg.astype(float) if isinstance(arg, np.ndarray) else arg for arg in case.args]
    if not alike(answer.run([tuple(as_floats)])[0].value, case.expected):
        return Finding(None, "Work through these inputs by hand, and compare each step.")
    for code, node in answer.nodes():
        for edit in rules_arrays.made_of_floats(node, code):
            edited = search.apply(code, node, edit)
            tried = (
                answer.with_function(edited).run([case.args], 2 * outcome.steps) if edited else []
            )
            if tried and alike(tried[0].value, case.expected):
                return answer.pointing(_TRUNCATION, code, getattr(node, "lineno", 0))
    return _TRUNCATION


def constant_column(answer: Answer, case: Case) -> Finding:
    return _where_it_raises(answer, case, _strict_division, _CONSTANT)


def divides_by_no_spread(answer: Answer, pairs: Sequence[Pair]) -> list[Finding]:
    """Beside a wrong formula, only a division by zero shows a fault with constant columns."""
    flat = [pair for pair in pairs if pair[0].family == judge.CONSTANT_COLUMN]
    if flat and _is_finite(pairs[0][1]) and not any(_is_finite(outcome) for _, outcome in flat):
        return [constant_column(answer, flat[0][0])]
    return []


def loop(answer: Answer) -> Finding:
    kinds = ast.For | ast.While | ast.ListComp | ast.GeneratorExp | ast.DictComp
    for code, node in answer.nodes():
        if isinstance(node, kinds) or called(node) in _REPEATERS:
            return answer.pointing(_LOOP, code, getattr(node, "lineno", 0))
    return _LOOP


def _is_finite(outcome: Outcome) -> bool:
    parts = outcome.value if isinstance(outcome.value, tuple) else (outcome.value,)
    arrays = [part for part in parts if isinstance(part, np.ndarray)]
    return all(np.isfinite(array).all() for array in arrays)


def _where_it_raises(answer: Answer, case: Case, trap: Function, finding: Finding) -> Finding:
    """Find a line by making what it does raise an exception."""

    def wrap(function: Function) -> Function:
        return functools.wraps(function)(lambda *args: trap(function, args))

    (outcome,) = answer.run([case.args], wrap=wrap)
    return errors.located(finding, outcome.failure) if outcome.failure else finding


def _read_only(function: Function, args: tuple[Any, ...]) -> Any:
    for arg in args:
        if isinstance(arg, np.ndarray):
            arg.flags.writeable = False
    return function(*args)


def _strict_division(function: Function, args: tuple[Any, ...]) -> Any:
    with np.errstate(divide="raise", invalid="raise"):
        return function(*args)
