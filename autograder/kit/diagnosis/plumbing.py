"""Faults in how values get into a function and out of it, whatever it computes."""

import ast
import numbers
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from autograder.kit import source
from autograder.kit.diagnosis import known, search
from autograder.kit.diagnosis.answer import Answer, Written
from autograder.kit.diagnosis.errors import FUNCTIONS
from autograder.kit.diagnosis.results import Result, Results, alike, results_of, telling
from autograder.kit.diagnosis.rules import called, finding_of, names_in, unread
from autograder.kit.diagnosis.rules_arithmetic import power_for_caret
from autograder.kit.probe import Failure
from autograder.kit.verdict import Finding

_PRINTS = Finding(
    "prints-instead-of-returning",
    "You print the result. That shows it to you, but the code that called your function gets None.",
    FUNCTIONS,
)
_NO_RETURN = Finding(
    "returns-none",
    "Your function ends without handing a value back, so the code that called it gets None.",
    FUNCTIONS,
)
_LEFTOVER = Finding(
    "leftover-placeholder",
    "The line that stood in for your answer is still there, and stops your function.",
)


def without_placeholder(answer: Answer) -> list[Finding]:
    """The findings for finished work that the stub's `raise` cuts short. Empty if unfinished."""
    for code, node in answer.nodes():
        if source.is_placeholder(node) and (edited := search.apply(code, node, "pass")):
            results = _results(answer.with_function(edited))
            if all(result is None for result in results):
                break
            left = known.recognize(answer, results) or []
            return [answer.pointing(_LEFTOVER, code, getattr(node, "lineno", 0)), *left]
    return []


def nothing_returned(answer: Answer, results: Results, printed: bool) -> list[Finding]:
    """Why a function gave None, and what is known to be wrong with the value that was meant."""
    for helper in answer.written[1:]:
        returns = any(isinstance(node, ast.Return) for node in helper.nodes)
        if not returns and isinstance(helper.tree, ast.FunctionDef) and _met_none(results[0]):
            return [_why_none(answer, helper)]
    code = answer.main
    if not any(result is None for result in results):
        return []
    if code is None or not isinstance(code.tree, ast.FunctionDef):
        return [_PRINTS if printed else _NO_RETURN]
    last = code.tree.body[-1]
    if isinstance(last, ast.Return) and last.value and called(last.value) != "print":
        text = "What you return is None. Methods such as append and sort give nothing back."
        finding = answer.pointing(replace(_NO_RETURN, text=text), code, last.lineno)
        return [finding] if results[0] is None else []
    meant = code
    for end in _last_statements(code.tree.body):
        if (value := _meant(end)) and (end is last or _is_print(end)):
            meant = search.apply(meant, end, f"return {value}") or meant
    # A stray value can pass for part of a tuple, so faults of form are not looked for.
    left = known.directly(answer, _results(answer.with_function(meant))) or []
    return [_why_none(answer, code), *left]


def _met_none(result: Result) -> bool:
    return result is None or (isinstance(result, Failure) and "None" in result.text)


def _why_none(answer: Answer, code: Written) -> Finding:
    """A print on the way, with more work after it, is not the reason."""
    assert isinstance(code.tree, ast.FunctionDef)
    if prints := list(filter(_is_print, _last_statements(code.tree.body))):
        return answer.pointing(_PRINTS, code, prints[0].lineno)
    return (
        _NO_RETURN if code is answer.main else answer.pointing(_NO_RETURN, code, code.tree.lineno)
    )


def _is_print(statement: ast.stmt) -> bool:
    return called(getattr(statement, "value", statement)) in ("print", "display")


def _last_statements(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    for last in block[-1:]:
        if isinstance(last, ast.If | ast.For | ast.While | ast.With):
            yield from _last_statements(last.body)
            yield from _last_statements(getattr(last, "orelse", []))
        elif isinstance(last, ast.Return) and last.value is None:
            yield from _last_statements(block[:-1])
        else:
            yield last


def _meant(last: ast.stmt) -> str:
    """The text of what a function's last statement was probably meant to return."""
    match last:
        case ast.Expr(ast.Call(ast.Name("print"), args)) | ast.Return(ast.Call(_, args)):
            pieces = [p for arg in args for p in getattr(arg, "values", [arg])]
            shown = [p.value if isinstance(p, ast.FormattedValue) else p for p in pieces]
            values = [value for value in shown if not isinstance(value, ast.Constant)] or args
            return ", ".join(map(ast.unparse, values))
        case ast.Expr(value) | ast.Assign([ast.Name()], value):
            return ast.unparse(value)
    return ""


def hard_coded(answer: Answer, results: Results) -> list[Finding]:
    code = answer.main
    if code is None or isinstance(results[0], Failure):
        return []
    values = [node.value for node in code.nodes if isinstance(node, ast.Return) and node.value]
    fixed = len(values) == 1 and not _reads_variables(code, values[0])
    if (fixed or unread(code) == code.parameters) and all(alike(r, results[0]) for r in results):
        text = "You return the same value whatever the input. Your function is tried on many."
        return [Finding("hard-coded-result", text, FUNCTIONS)]
    return []


def _reads_variables(code: Written, value: ast.expr) -> bool:
    """Whether a value needs a variable, other than one that the line before sets to a literal."""
    match code.tree.body:
        case [*_, ast.Assign([ast.Name(name)], assigned), ast.Return(ast.Name(returned))]:
            value = assigned if name == returned else value
    return not set(names_in(value)).isdisjoint(code.variables)


def notebook_variable(answer: Answer, sure: bool) -> list[Finding]:
    """Data read from the notebook. `sure` asks for a parameter that it stands in for as well."""
    for code, node in answer.nodes():
        if not isinstance(node, ast.Name) or node.id in code.variables:
            continue
        value = answer.reached.get(node.id)
        # A number under any other name is likely to be a constant, which is harmless.
        usual = node.id in ("m", "n", *answer.spec.cases[0].arguments)
        usual |= isinstance(node.ctx, ast.Store)
        suspect = _is_table(value) or (isinstance(value, numbers.Number) and usual)
        constant = node.id.isupper() and isinstance(value, numbers.Number)
        replaces = _is_data(value) and not constant and any(unread(each) for each in answer.written)
        if replaces or (suspect and not sure):
            text = (
                f"{node.id} is a variable of the notebook, not of your function. It has nothing to "
                "do with the inputs of a call, and keeps its value from one call to the next."
            )
            return [answer.pointing(Finding("uses-global", text, FUNCTIONS), code, node.lineno)]
    return []


def shared_default(answer: Answer) -> list[Finding]:
    for code in answer.written:
        for default in code.tree.args.defaults:
            if isinstance(default, ast.List):
                text = (
                    "A list given as a default is made once, so each call adds to the last one's."
                )
                finding = Finding("accumulator-not-reset", text, FUNCTIONS)
                return [answer.pointing(finding, code, default.lineno)]
    return []


def caret_in_default(answer: Answer) -> list[Finding]:
    """A default is worked out when the `def` runs, so no edit of the body can show this."""
    for code in answer.written:
        for node in ast.walk(code.tree.args):
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitXor):
                return [answer.pointing(finding_of(power_for_caret), code, node.lineno)]
    return []


def _is_table(value: object) -> bool:
    if isinstance(value, list):
        return not any(isinstance(item, str) for item in value)
    return isinstance(value, np.ndarray)


def _is_data(value: object) -> bool:
    return _is_table(value) or isinstance(value, numbers.Number)


def shadowed_argument(answer: Answer) -> list[Finding]:
    for code, node in answer.nodes():
        match node:
            case ast.For(ast.Name(name), over) if name in code.parameters:
                if name not in names_in(over) and code is answer.main:
                    text = f"A loop counts with {name}, which wipes out the {name} that was given."
                    finding = Finding("shadowed-variable", text, "python-loops")
                    return [answer.pointing(finding, code, node.lineno)]
    return []


def ignored_argument(answer: Answer) -> list[Finding]:
    code = answer.main
    if code is None:
        return []
    fullest = max(answer.spec.cases, key=lambda case: len(case.args))
    roles = dict(zip(code.parameters, fullest.arguments, strict=False))
    ignored = [name for name in unread(code) if name in roles]
    text = f"Your function never uses the {' or '.join(ignored)} that it is given."
    unused = {roles[name] for name in ignored}
    named = known.named(answer.spec, _why_ignored(answer, unused))
    return [named or Finding("ignores-argument", text, FUNCTIONS)] if ignored else []


def _why_ignored(answer: Answer, unused: set[str]) -> str | None:
    """The kind of mistake that leaves just these arguments unused, if there is a telling one."""
    if unused == {"alpha"}:
        constants = [node.value for _, node in answer.nodes() if isinstance(node, ast.Constant)]
        constants += answer.reached.values()
        has_own_rate = any(isinstance(value, float) and 0 < value < 0.5 for value in constants)
        return None if has_own_rate else "missing-alpha"
    if not unused <= {"mu", "s", "sigma"}:
        return None
    if answer.names & {"mean", "std", "ptp", "min", "max", "z_scores"}:
        return "refits-statistics"
    return "unscaled-input" if len(unused) > 1 else None


def _results(answer: Answer) -> Results:
    return results_of(answer.run([case.args for case in telling(answer.spec.cases)]))
