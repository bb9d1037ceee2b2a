"""Slips in formulas: signs, operators, and one function or variable for another."""

import ast

from autograder.kit.diagnosis.answer import Written, altered
from autograder.kit.diagnosis.rules import (
    OPERATORS,
    Edits,
    Proof,
    Propose,
    called,
    makes_list,
    names_in,
    numpy_call,
    operands,
    rule,
    text,
    unread,
)


@rule("rounds-result", "python-functions", Proof.EFFECT)
def unrounded(node: ast.AST, code: Written) -> Edits:
    """You round a value, and whatever uses your result needs all of its digits. Round only what
    you print."""
    if isinstance(node, ast.Call) and called(node) in ("round", "around", "rint", "int"):
        yield from operands(node)[:1]


@rule("caret-power", OPERATORS, Proof.EFFECT)
def power_for_caret(node: ast.AST, code: Written) -> Edits:
    """In Python, ^ is not a power. It compares the bits of two whole numbers."""
    match node:
        case ast.BinOp(op=ast.BitXor(), right=ast.Constant() | ast.UnaryOp() | ast.Name()):
            yield altered(node, op=ast.Pow())


@rule("integer-truncation", "numpy-integers", Proof.EFFECT)
def decimals_kept(node: ast.AST, code: Written) -> Edits:
    """The decimals are cut off here, which leaves whole numbers."""
    match node:
        case ast.BinOp(op=ast.FloorDiv()) | ast.AugAssign(op=ast.FloorDiv()):
            yield altered(node, op=ast.Div())
        case ast.Call(ast.Attribute(array, "astype"), [kind]) if "int" in text(kind):
            yield array


@rule("constant-column", "constant-columns", Proof.EFFECT, topical=True)
def without_epsilon(node: ast.AST, code: Written) -> Edits:
    """A tiny number keeps the divisor from being 0, but it changes every column, and is not the
    divisor that the task gives to a constant one."""
    match node:
        case ast.BinOp(spread, ast.Add(), ast.Constant(float(tiny))) if tiny < 0.01:
            yield spread


@rule("sign-flipped", None)
def other_sign(node: ast.AST, code: Written) -> Edits:
    """A sign is the wrong way round. Compare each plus and minus with the formula: what is taken
    from what?"""
    match node:
        case ast.BinOp(left, ast.Sub(), right) if names_in(right):
            yield altered(node, left=right, right=left)
            yield altered(node, op=ast.Add())
        case ast.BinOp(op=ast.Add(), right=right) | ast.AugAssign(op=ast.Add(), value=right):
            if names_in(right):
                yield altered(node, op=ast.Sub())
        case ast.AugAssign(op=ast.Sub()):
            yield altered(node, op=ast.Add())
        case ast.UnaryOp(ast.USub(), operand) if names_in(operand):
            yield operand


def _swapped(node: ast.AST, new: str, *old: str) -> Edits:
    if isinstance(node, ast.Call) and called(node) in old:
        keywords = ", ".join(map(ast.unparse, node.keywords))
        yield numpy_call(new, *operands(node), keywords=keywords)


@rule("missing-1-over-m", "sum-or-mean", topical=True)
def mean_for_sum(node: ast.AST, code: Written) -> Edits:
    """The terms are added up but never averaged."""
    return _swapped(node, "mean", "sum")


@rule("divides-by-m-twice", "sum-or-mean", topical=True)
def sum_for_mean(node: ast.AST, code: Written) -> Edits:
    """A mean has divided by m already, and is then divided by it again."""
    return _swapped(node, "sum", "mean", "average")


@rule("variance-not-std", "standardizing", topical=True)
def deviation_for_variance(node: ast.AST, code: Written) -> Edits:
    """The variance is in squared units. It is not the standard deviation."""
    return _swapped(node, "std", "var")


@rule("min-not-mean", "mean-normalization", topical=True)
def mean_for_minimum(node: ast.AST, code: Written) -> Edits:
    """The smallest value is subtracted, so the result is not centred on 0."""
    return _swapped(node, "mean", "min", "amin")


@rule("sample-std", "standardizing", topical=True)
def population(node: ast.AST, code: Written) -> Edits:
    """The squared deviations are averaged over m - 1, as for a sample."""
    if isinstance(node, ast.keyword) and node.arg == "ddof":
        yield altered(node, value=ast.parse("0", mode="eval").body)
    match node:
        case ast.BinOp(size, ast.Sub(), ast.Constant(1)) if called(code.parents[node]) != "range":
            yield size


@rule("not-squared", "squared-error", topical=True)
def squared(node: ast.AST, code: Written) -> Edits:
    """The errors are not squared."""
    yield from _swapped(node, "square", "abs", "absolute", "fabs")
    match node:
        case ast.BinOp(base, ast.Mult(), ast.Constant(2)):
            yield f"{text(base)} ** 2"


@rule("squared-residual", "partial-derivatives", Proof.LOOSE, topical=True)
def not_squared(node: ast.AST, code: Written) -> Edits:
    """The residuals are still squared. What becomes of a square when you differentiate it?"""
    match node:
        case ast.BinOp(base, ast.Pow(), ast.Constant(2)):
            yield base


@rule("update-discarded", "numpy-copies")
def kept(node: ast.AST, code: Written) -> Edits:
    """A new value is worked out and then thrown away: nothing that you return receives it."""
    match node:
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            yield f"{ast.unparse(left)} = {text(right)}"
        case ast.Expr(ast.BinOp() | ast.Call() as value) if called(value) != "print":
            for name in dict.fromkeys(names_in(value)):
                if name in code.variables:
                    yield f"{name} = {text(value)}"


@rule("boundary", None, Proof.LOOSE, topical=True)
def other_boundary(node: ast.AST, code: Written) -> Edits:
    """A comparison goes the wrong way when its two sides are exactly equal."""
    return _compared(node, {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt})


def _compared(node: ast.AST, swaps: dict[type[ast.cmpop], type[ast.cmpop]]) -> Edits:
    if isinstance(node, ast.Compare):
        for k, op in enumerate(node.ops):
            if type(op) in swaps:
                yield altered(node, ops=[*node.ops[:k], swaps[type(op)](), *node.ops[k + 1 :]])


@rule("wrong-comparison", OPERATORS, Proof.LOOSE)
def other_comparison(node: ast.AST, code: Written) -> Edits:
    """A test does not ask what the task asks. Read it aloud, with its and, or and not."""
    yield from _compared(node, {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE})
    if isinstance(node, ast.BoolOp):
        yield altered(node, op=ast.And() if isinstance(node.op, ast.Or) else ast.Or())
    elif isinstance(node, ast.Compare):
        yield f"not {text(node)}"


@rule("wrong-operator", OPERATORS, Proof.LOOSE)
def other_operator(node: ast.AST, code: Written) -> Edits:
    """An operator or function is not the one in the formula."""
    for new, old in [("max", "min"), ("min", "max"), ("argmin", "argmax"), ("multiply", "dot")]:
        yield from _swapped(node, new, old)
    if isinstance(node, ast.BinOp | ast.AugAssign):
        swaps = {ast.Mult: ast.Div, ast.Div: ast.Mult, ast.MatMult: ast.Mult, ast.Add: ast.Mult}
        if other := swaps.get(type(node.op)):
            yield altered(node, op=other())


@rule(None, None, Proof.LOOSE)
def other_variable(node: ast.AST, code: Written) -> Edits:
    """One variable seems to stand where another belongs. Say what each name on the line holds."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in code.variables:
        barred = {node.id, *unread(code), *_growing(node, code)}
        yield from (name for name in code.variables if name not in barred)


def _growing(node: ast.Name, code: Written) -> set[str]:
    """The names that could feed on themselves in this place. A list that holds itself, or a value
    that doubles on every pass, fills the memory long before the steps run out."""
    match code.parents[node]:
        case ast.Attribute(attr="append" | "extend" | "insert"):
            return set(code.variables)
    barred = set()
    for statement in code.nodes:
        match statement:
            case ast.Assign([ast.Name(name)], value) if makes_list(value):
                barred.add(name)
            case ast.Attribute(ast.Name(name), "append" | "extend" | "insert"):
                barred.add(name)
    match next((outer for outer in code.around(node) if isinstance(outer, ast.stmt)), None):
        case ast.AugAssign(target):
            barred.update(names_in(target)[:1])
        case ast.Assign([target], value):
            barred.update(set(names_in(target)[:1]) & set(names_in(value)))
    return barred


@rule("missing-1-over-m", None, Proof.NONE)
def averaged(node: ast.AST, code: Written) -> Edits:
    whole = isinstance(code.parents.get(node), ast.Return)
    step = isinstance(node, ast.Name) and node.id == "alpha"
    if step or (whole and isinstance(node, ast.BinOp | ast.Call | ast.Name)):
        yield from (f"{text(node)} / len({rows})" for rows in code.parameters[:1])


def _rescaled(factor: float) -> Propose:
    def propose(node: ast.AST, code: Written) -> Edits:
        divides = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div)
        if divides or called(node) in ("mean", "average"):
            yield f"{text(node)} * {factor}"

    return propose


for _kind, _factor in {"missing-half": 0.5, "extra-factor-two": 0.5, "extra-half": 2}.items():
    rule(_kind, None, Proof.NONE)(_rescaled(_factor))
