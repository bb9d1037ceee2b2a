"""Slips in loops: what is inside them, and where they start and stop."""

import ast
import re
from collections.abc import Iterator
from itertools import chain

from autograder.kit.diagnosis.answer import Written, altered
from autograder.kit.diagnosis.rules import Edits, Moved, Proof, called, names_in, rule, text

Loop = ast.For | ast.While
LOOPS = "python-loops"
_ROWS = re.compile(r"\b(m|len\((X|y|x|features)\)|(X|y|x|features)\.shape\[0\]|[xy]\.size)(?!\w)")


def _loops(node: ast.AST) -> Iterator[tuple[list[ast.stmt], Loop, list[ast.stmt]]]:
    """Each loop directly in a block, with the statements before and after it."""
    if isinstance(node, ast.FunctionDef | Loop | ast.If | ast.With):
        for k, statement in enumerate(node.body):
            if isinstance(statement, Loop):
                yield node.body[:k], statement, node.body[k + 1 :]


def _changed_in(node: ast.AST) -> set[str]:
    """The names that are assigned to, in whole or in part, or appended to."""
    found = set(names_in(node, ast.Store))
    for inner in ast.walk(node):
        match inner:
            case ast.Subscript(value=base, ctx=ast.Store()) | ast.Attribute(base, "append"):
                found.update(names_in(base)[:1])
    return found


def _without_return(loop: Loop) -> tuple[Loop, ast.Return] | None:
    *rest, last = loop.body
    match last:
        case ast.Return():
            return altered(loop, body=rest or [ast.copy_location(ast.Pass(), last)]), last
        case ast.If(body=[*_, ast.Return()], orelse=[ast.Return() as otherwise]):
            return altered(loop, body=[*rest, altered(last, orelse=[])]), otherwise
    if isinstance(last, Loop) and (inner := _without_return(last)):
        return altered(loop, body=[*rest, inner[0]]), inner[1]
    return None


@rule("return-inside-loop", LOOPS, Proof.EFFECT)
def return_after_loop(node: ast.AST, code: Written) -> Edits:
    """Your function returns during the first pass of a loop, so the other passes never run."""
    for before, loop, after in _loops(node) if isinstance(node, ast.FunctionDef) else ():
        if found := _without_return(loop):
            yield Moved(altered(node, body=[*before, *found, *after]), found[1])


@rule("accumulator-overwritten", LOOPS, Proof.SHARP)
def add_to_total(node: ast.AST, code: Written) -> Edits:
    """Each pass of the loop replaces what the passes before it built up, so only the last one
    counts."""
    match node:
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as target], value=value):
            inside = any(isinstance(outer, Loop) for outer in code.around(node))
            if inside and names_in(target)[0] not in names_in(value):
                yield f"{text(target)} = {text(target)} + {text(value)}"
    for before, loop, after in _loops(node):
        for statement in loop.body:
            rest = [other for other in loop.body if other is not statement]
            if isinstance(statement, ast.Assign) and _changed_in(statement) & set().union(
                *map(_changed_in, rest)
            ):
                moved = [*before, statement, altered(loop, body=rest), *after]
                yield Moved(altered(node, body=moved), statement)
    yield from _started_at_zero(node)


def _started_at_zero(node: ast.AST) -> Edits:
    """Make a total of a variable that is first set in a loop and is read after it."""
    for before, loop, after in _loops(node):
        wanted = {name for statement in after for name in names_in(statement, ast.Load)}
        wanted = wanted.difference(*map(_changed_in, before))
        for statement in loop.body:
            match statement:
                case ast.Assign([ast.Name(name) as total], value) if name in wanted:
                    zero = altered(statement, value=ast.copy_location(ast.Constant(0), value))
                    added = ast.copy_location(ast.AugAssign(total, ast.Add(), value), statement)
                    body = [added if each is statement else each for each in loop.body]
                    moved = [*before, zero, altered(loop, body=body), *after]
                    yield Moved(altered(node, body=moved), statement)


@rule("accumulator-overwritten", LOOPS, Proof.SHARP)
def indent(node: ast.AST, code: Written) -> Edits:
    """A line that is meant for every pass stands after its loop, so it runs once, on what the last
    pass left."""
    for before, loop, after in _loops(node):
        if after and not isinstance(after[0], ast.Return):
            longer = altered(loop, body=[*loop.body, after[0]])
            yield Moved(altered(node, body=[*before, longer, *after[1:]]), after[0])


def _single_assignments(statement: ast.stmt) -> list[ast.stmt]:
    """`a, b = 1, 2` and `a = b = 0` as one statement for each name."""
    match statement:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            pairs = zip(targets, values, strict=False)
            return [altered(statement, targets=[target], value=value) for target, value in pairs]
        case ast.Assign(targets):
            return [altered(statement, targets=[target]) for target in targets]
    return []


def _repeated(node: ast.AST, changing: bool) -> Edits:
    """Repeat, in each pass of a loop, an assignment that comes before it."""
    for before, loop, after in _loops(node):
        changed = _changed_in(loop)
        for statement in chain.from_iterable(map(_single_assignments, before)):
            if changing == bool(_changed_in(statement) & changed):
                longer = altered(loop, body=[statement, *loop.body])
                yield Moved(altered(node, body=[*before, longer, *after]), statement)


@rule("accumulator-not-reset", LOOPS, Proof.SHARP)
def reset(node: ast.AST, code: Written) -> Edits:
    """A running value is set only once, so each pass of the loop starts from what the pass before
    left in it."""
    return _repeated(node, changing=True)


@rule("stale-gradient", "descent-loop", topical=True)
def recompute(node: ast.AST, code: Written) -> Edits:
    """Something that depends on θ is worked out once, before the loop, though θ keeps changing."""
    return _repeated(node, changing=False)


@rule("per-example-update", "the-update", topical=True)
def update_after_loop(node: ast.AST, code: Written) -> Edits:
    """θ is updated inside the loop over the examples. A step waits for all of them."""
    for edit in dedent(node, code):
        assert isinstance(edit, Moved)
        loop = code.parents[edit.statement]
        over_rows = isinstance(loop, ast.For) and _ROWS.search(text(loop.iter))
        if over_rows and "alpha" in names_in(edit.statement):
            yield edit


@rule(None, LOOPS, Proof.LOOSE)
def dedent(node: ast.AST, code: Written) -> Edits:
    """A line runs on every pass of a loop. Is it meant to run that often?"""
    for before, loop, after in _loops(node):
        for k in range(1, len(loop.body)):
            shorter = altered(loop, body=loop.body[:k])
            moved = [*before, shorter, *loop.body[k:], *after]
            yield Moved(altered(node, body=moved), loop.body[k])


def _bounds(node: ast.AST, about: str | re.Pattern[str], start: int = 0, stop: int = 0) -> Edits:
    """Move the ends of a range, or of a while loop's count, whose upper end matches `about`."""
    match node:
        case ast.Call(args=[*first, last]) if called(node) in ("range", "arange"):
            if len(first) < 2 and re.search(about, text(last)):
                lowest = text(first[0]) if first else 0
                yield f"{text(node.func)}({lowest} + {start}, {text(last)} + {stop})"
        case ast.Compare(left=ast.Name(), ops=[ast.Lt() | ast.LtE()], comparators=[last]):
            if not start and re.search(about, text(last)):
                sign = "<" if isinstance(node.ops[0], ast.Lt) else "<="
                yield f"{text(node.left)} {sign} {text(last)} + {stop}"


@rule("iterations-off-by-one", "descent-loop", Proof.LOOSE, topical=True)
def number_of_steps(node: ast.AST, code: Written) -> Edits:
    """The loop takes one step too many or too few. Count its passes for iterations = 1."""
    for stop in (1, -1):
        yield from _bounds(node, "iter", stop=stop)


@rule("missing-top-power", "powers", topical=True)
def one_more_power(node: ast.AST, code: Written) -> Edits:
    """The loop stops one short of the degree. Which is the last number that it gives?"""
    return _bounds(node, "degree", stop=1)


@rule("includes-power-zero", "powers", topical=True)
def from_power_one(node: ast.AST, code: Written) -> Edits:
    """The powers start at 0, and anything to the power 0 is 1."""
    for stop in (0, 1):
        yield from _bounds(node, "degree", start=1, stop=stop)


@rule("skips-example", LOOPS)
def all_rows(node: ast.AST, code: Written) -> Edits:
    """The loop misses an example. Python counts rows from 0, and a range stops before its end."""
    yield from _bounds(node, _ROWS, start=-1)
    yield from _bounds(node, _ROWS, stop=1)


@rule("ignores-intercept", "column-of-ones", Proof.LOOSE, topical=True)
def from_parameter_zero(node: ast.AST, code: Written) -> Edits:
    """The loop starts after θ₀, which is a parameter like the others."""
    return _bounds(node, r"theta|\bn\b|shape\[1\]", start=-1)


@rule("off-by-one", LOOPS, Proof.LOOSE)
def other_bounds(node: ast.AST, code: Written) -> Edits:
    """A loop starts or stops one place away from where it should. Write out the values that it
    takes for a very small input."""
    for start, stop in [(0, 1), (0, -1), (1, 0), (-1, 0), (-1, -1), (1, 1)]:
        yield from _bounds(node, "", start, stop)
