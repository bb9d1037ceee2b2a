"""Slips with NumPy: shapes, axes, products, indices and types."""

import ast

from autograder.kit.diagnosis.answer import Written, altered
from autograder.kit.diagnosis.rules import (
    Edits,
    Proof,
    called,
    makes_list,
    names_in,
    numpy_call,
    operands,
    rule,
    text,
)

_STATISTICS = {"mean", "average", "std", "var", "max", "min", "amax", "amin", "ptp"}
_STACKS = {"hstack", "vstack", "column_stack"}
_JOINS = {"concatenate", "append", "insert", "stack"}
_MAKERS = {"array", "asarray", "arange", "full", "copy", "zeros_like", "ones_like", "empty_like"}


def _renamed(call: ast.Call, name: str) -> ast.AST:
    if isinstance(call.func, ast.Attribute):
        return altered(call, func=altered(call.func, attr=name))
    return altered(call, func=ast.parse(f"__np.{name}", mode="eval").body)


@rule(None, "numpy-building", Proof.EFFECT)
def cleared(node: ast.AST, code: Written) -> Edits:
    """An array made with np.empty holds leftovers from memory, and some reach your result."""
    if isinstance(node, ast.Call) and called(node) in ("empty", "empty_like"):
        yield _renamed(node, called(node).replace("empty", "zeros"))


@rule("broadcast-residual", "numpy-broadcasting", Proof.EFFECT)
def aligned(node: ast.AST, code: Written) -> Edits:
    """A column and a flat vector meet in a subtraction. NumPy then takes every entry of one from
    every entry of the other, and makes a square table. Print the shapes of both sides."""
    match node:
        case ast.BinOp(left, ast.Sub(), right) if not isinstance(right, ast.Constant):
            yield f"__difference({text(left)}, {text(right)})"
        case ast.Call(args=[left, right]) if called(node) == "subtract":
            yield f"__difference({text(left)}, {text(right)})"


@rule("integer-truncation", "numpy-integers", Proof.EFFECT)
def made_of_floats(node: ast.AST, code: Written) -> Edits:
    """An array of integers is given numbers with decimals, and silently drops the decimals. What
    decides the dtype of this one?"""
    if isinstance(node, ast.Call):
        typed = any(keyword.arg == "dtype" for keyword in node.keywords)
        if typed or called(node) in _MAKERS | {"full_like"}:
            yield f"__floats({text(node)})"


@rule("zeros-not-ones", "column-of-ones", Proof.SHARP, topical=True, also="ones-last")
def ones_for_zeros(node: ast.AST, code: Written) -> Edits:
    """The column for the intercept holds zeros, so θ₀ is multiplied by 0. What is x₀?"""
    if isinstance(node, ast.Call) and called(node) == "zeros":
        yield _renamed(node, "ones")
    elif isinstance(node, ast.Call) and called(node) == "insert" and len(node.args) > 2:
        yield altered(node, args=[*node.args[:2], ast.Constant(1), *node.args[3:]])


@rule("aliased-array", "numpy-copies", Proof.SHARP)
def kept_apart(node: ast.AST, code: Written) -> Edits:
    """The list receives the same array again and again, and that array is then changed in place,
    so every item ends up with its last values."""
    match node:
        case ast.Call(ast.Attribute(items, "append"), [ast.Name(name)]):
            yield f"{text(items)}.append(__np.copy({name}))"


@rule("adds-instead-of-joining", "numpy-building", Proof.SHARP)
def joined(node: ast.AST, code: Written) -> Edits:
    """A + joins two lists, but between a list and an array it does arithmetic, entry by entry."""
    match node:
        case ast.BinOp(left, ast.Add(), right) if _is_list(left, code) or _is_list(right, code):
            yield f"__np.hstack([{text(left)}, {text(right)}])"


def _is_list(node: ast.expr, code: Written) -> bool:
    """Whether this is written as a list, or is a variable that is given one."""
    assignments = [each for each in code.nodes if isinstance(each, ast.Assign)]
    given = [each.value for each in assignments if text(each.targets[0]) == text(node)]
    return any(map(makes_list, [node, *given]))


@rule("intercept-twice", "column-of-ones")
def ones_already_there(node: ast.AST, code: Written) -> Edits:
    """You add a column of ones, but X arrives with one already."""
    joined = called(node) in _STACKS | _JOINS | {"add_intercept", "design_matrix"}
    if joined or (isinstance(node, ast.Subscript) and text(node.value).endswith(".c_)")):
        yield from {"X"} & set(names_in(node))


@rule("elementwise-product", "numpy-products", Proof.SHARP)
def transposed_product(node: ast.AST, code: Written) -> Edits:
    """A * multiplies entry by entry and adds nothing up. Is that the product in the formula?"""
    match node:
        case ast.BinOp(ast.Attribute(attr="T") as left, ast.Mult(), right):
            yield f"{text(left)} @ {text(right)}"


@rule("elementwise-product", "numpy-products")
def matrix_product(node: ast.AST, code: Written) -> Edits:
    """Arrays are multiplied entry by entry, with nothing added up. Is that the product in the
    formula?"""
    match node:
        case ast.BinOp(left, ast.Mult(), right) if names_in(left) and names_in(right):
            yield f"{text(left)} @ {text(right)}"
        case ast.Call() if called(node) == "multiply":
            yield _renamed(node, "dot")
        case ast.FunctionDef() | ast.Lambda() if node is code.tree:
            yield _Products().visit(ast.parse(ast.unparse(node)).body[0])


class _Products(ast.NodeTransformer):
    """Whoever takes `*` for the matrix product does so everywhere."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        self.generic_visit(node)
        return node.value if isinstance(node.value, ast.Lambda) else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Mult):
            return node
        return ast.parse(f"__product({text(node.left)}, {text(node.right)})", mode="eval").body


@rule("transpose-mistake", "numpy-products")
def turned(node: ast.AST, code: Written) -> Edits:
    """Rows and columns have traded places in a product. Write down the shape of each factor: do
    the inner sizes agree, and are they the ones that you mean to sum over?"""
    match node:
        case ast.BinOp(left, ast.MatMult(), right):
            a, b = text(left), text(right)
        case ast.Call() if called(node) in ("dot", "matmul") and len(operands(node)) == 2:
            a, b = map(text, operands(node))
        case ast.Attribute(array, "T"):
            yield array
            return
        case ast.FunctionDef(body=body) if node is code.tree and "X" in code.parameters:
            yield altered(node, body=[*ast.parse("X = X.T").body, *body])
            return
        case _:
            return
    for pair in [(f"{a}.T", b), (a, f"{b}.T"), (b, a)]:
        yield "__np.dot({}, {})".format(*pair)


def _with_axis(node: ast.AST, functions: set[str]) -> Edits:
    if isinstance(node, ast.Call) and called(node) in functions and not node.keywords:
        for axis in (0, 1):
            yield numpy_call(called(node), *operands(node), keywords=f"axis={axis}")


@rule("whole-matrix-statistics", "numpy-axes", topical=True)
def per_column(node: ast.AST, code: Written) -> Edits:
    """A statistic is taken over the whole table, where each column needs its own."""
    return _with_axis(node, _STATISTICS | {"sum"})


@rule("extra-sum", "numpy-axes")
def sum_less(node: ast.AST, code: Written) -> Edits:
    """Everything is added up into one number, where several numbers are needed."""
    yield from _with_axis(node, {"sum", "mean"})
    if isinstance(node, ast.Call) and called(node) == "sum":
        yield from operands(node)[:1]


@rule("wrong-axis", "numpy-axes")
def other_axis(node: ast.AST, code: Written) -> Edits:
    """An operation runs along the wrong axis: down the columns where it should go along the rows,
    or the other way round. Print the shape of what it gives."""
    yield from _with_axis(node, _JOINS)
    match node:
        case ast.keyword("axis", ast.Constant(0 | 1 as axis)):
            yield altered(node, value=altered(node.value, value=1 - axis))
        case ast.Call(args=[*rest, ast.Constant(0 | 1 as axis) as last]):
            if called(node) in _STATISTICS | _JOINS | {"sum"}:
                yield altered(node, args=[*rest, altered(last, value=1 - axis)])
        case ast.Call() if called(node) in _STACKS:
            yield from (_renamed(node, name) for name in sorted(_STACKS - {called(node)}))
        case ast.Attribute(attr="r_"):
            yield altered(node, attr="c_")


@rule("whole-lstsq-result", "normal-equation", Proof.SHARP)
def first_of_lstsq(node: ast.AST, code: Written) -> Edits:
    """np.linalg.lstsq returns four things, and you pass on all of them. Which one is θ?"""
    if called(node) == "lstsq":
        yield f"{text(node)}[0]"


@rule("m-n-confused", "numpy-shapes")
def other_size(node: ast.AST, code: Written) -> Edits:
    """One size stands in for another. m counts the examples, which are the rows; the features and
    the parameters go with the columns."""
    match node:
        case ast.Assign(targets=[ast.Tuple([_, _])], value=ast.Attribute(attr="shape")):
            yield altered(node, value=ast.parse(f"{text(node.value)}[::-1]", mode="eval").body)
        case ast.Name("m" | "n" as name, ast.Load()):
            yield from {"m", "n"} & set(code.variables) - {name}
        case (
            ast.Call(ast.Name("len"))
            | ast.Attribute(attr="size")
            | ast.Subscript(ast.Attribute(attr="shape"))
        ):
            yield from (f"__np.shape({name})[{k}]" for name in code.parameters[:1] for k in (0, 1))


@rule("uses-global", "python-functions")
def own_size(node: ast.AST, code: Written) -> Edits:
    """A size comes from a variable of the notebook, so it does not follow the input."""
    if isinstance(node, ast.Name) and node.id not in code.variables:
        parent = code.parents[node]
        if not isinstance(parent, ast.Attribute) and getattr(parent, "func", None) is not node:
            yield from (f"len({name})" for name in code.parameters[:1])


def _shifted(node: ast.AST) -> Edits:
    if isinstance(node, ast.Subscript):
        indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        for k, index in enumerate(indices):
            for shift in () if isinstance(index, ast.Slice) else (1, -1):
                texts = list(map(ast.unparse, indices))
                texts[k] = f"{text(index)} + {shift}"
                yield _indexed(node, ", ".join(texts))


def _indexed(node: ast.Subscript, index: str) -> ast.AST:
    model = ast.parse(f"_[{index}]", mode="eval").body
    assert isinstance(model, ast.Subscript)
    return altered(node, slice=model.slice)


@rule("wrong-index", "numpy-indexing", Proof.SHARP)
def column_for_row(node: ast.AST, code: Written) -> Edits:
    """An index picks a row where a column is meant, or the other way round. An example is a row,
    and a feature is a column."""
    match node:
        case ast.Subscript(ast.Name(table), ast.Name(index)) if table in code.parameters[:1]:
            yield _indexed(node, f":, {index}")
        case ast.Subscript(slice=ast.Tuple([ast.Slice(None, None), ast.Name(index)])):
            yield _indexed(node, index)


@rule("ignores-intercept", "column-of-ones", topical=True)
def slopes_only(node: ast.AST, code: Written) -> Edits:
    """θ has one entry more than there are features, and nothing takes care of that entry."""
    if isinstance(node, ast.Name) and node.id == "theta":
        parent = code.parents[node]
        if isinstance(parent, ast.BinOp) or called(parent) in ("dot", "matmul"):
            yield "theta[1:]"


@rule("wrong-cost-pair", "when-to-stop", Proof.LOOSE, topical=True)
def other_cost(node: ast.AST, code: Written) -> Edits:
    """One of the costs that you pick is not the one that the rule names."""
    if isinstance(node, ast.Subscript):
        yield from (_indexed(node, index) for index in ("-1", "-2", "0", "1"))


@rule("wrong-index", "numpy-indexing", Proof.LOOSE)
def other_index(node: ast.AST, code: Written) -> Edits:
    """An index picks the wrong entry, row or column. The first index is the row, and both count
    from 0."""
    yield from _shifted(node)
    match node:
        case ast.Subscript(slice=ast.Tuple([row, column])):
            yield _indexed(node, f"{ast.unparse(column)}, {ast.unparse(row)}")
        case ast.Subscript(ast.Subscript(array, row), column, ast.Load()):
            yield f"{text(array)}[{ast.unparse(column)}][{ast.unparse(row)}]"
        case ast.Subscript(slice=ast.Slice()):
            yield from (_indexed(node, index) for index in ("1:", ":-1", ":"))
    if isinstance(code.parents.get(node), ast.Subscript | ast.Tuple):
        match node:
            case ast.Name("i" | "j" | "k", ast.Load()) | ast.Constant(int()):
                yield from sorted({"i", "j", "k"} & set(code.variables))
