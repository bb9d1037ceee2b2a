"""How a slip is declared: a function that proposes small edits, with its hint as its docstring."""

import ast
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from autograder.kit.diagnosis.answer import Written
from autograder.kit.verdict import Finding

OPERATORS = "python-operators"


class Proof(Enum):
    """What it takes for an edit to show that its slip was made. The strongest comes first."""

    # Sound code is never affected by the edit, so any change in a result is proof.
    EFFECT = auto()
    # The edit repairs the answer, and says more than a known mistake with the same results does.
    SHARP = auto()
    # The edit repairs the answer, or leaves exactly a known mistake.
    PLAIN = auto()
    # The edit repairs the answer. It can do so much that nothing less counts.
    LOOSE = auto()
    # The edit only finds the line of a mistake that is already named.
    NONE = auto()


@dataclass(frozen=True)
class Moved:
    """A block with its statements rearranged, and the statement to point at."""

    block: ast.AST
    statement: ast.stmt


# The text of an expression or statement to stand in the node's place, or a new node.
Edit = str | ast.AST | Moved
Edits = Iterator[Edit]
Propose = Callable[[ast.AST, Written], Edits]


@dataclass(frozen=True)
class Rule:
    """A rule with `topics` applies only to exercises with a known mistake of one such kind."""

    finding: Finding
    proof: Proof
    topics: frozenset[str | None]
    propose: Propose


RULES: list[Rule] = []


def rule(
    kind: str | None,
    section: str | None,
    proof: Proof = Proof.PLAIN,
    topical: bool = False,
    also: str | None = None,
) -> Callable[[Propose], Propose]:
    """Declare a slip. A `topical` one needs an exercise that knows its kind, or the kind `also`."""

    def declare(propose: Propose) -> Propose:
        hint = " ".join((inspect.getdoc(propose) or "").split())
        topics = frozenset([kind, also] if topical else [])
        RULES.append(Rule(Finding(kind, hint, section), proof, topics, propose))
        return propose

    return declare


def finding_of(propose: Propose) -> Finding:
    return next(each.finding for each in RULES if each.propose is propose)


def text(node: ast.AST) -> str:
    """An expression's text, safe to put next to any operator."""
    return node.id if isinstance(node, ast.Name) else f"({ast.unparse(node)})"


def called(node: ast.AST) -> str:
    """`mean` for both `np.mean(x)` and `x.mean()`. Empty if the node is no call."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def operands(call: ast.Call) -> list[ast.expr]:
    """A call's positional arguments, with the array first if it is one of its methods."""
    match call.func:
        case ast.Attribute(
            value=ast.Name(id="np" | "numpy" | "math") | ast.Attribute(attr="linalg")
        ):
            return call.args
        case ast.Attribute(value=array):
            return [array, *call.args]
    return call.args


def makes_list(value: ast.expr) -> bool:
    lists = ast.List | ast.ListComp
    return called(value) == "list" or isinstance(getattr(value, "left", value), lists)


def numpy_call(name: str, *args: ast.expr, keywords: str = "") -> str:
    return f"__np.{name}({', '.join([*map(text, args), keywords])})"


def names_in(node: ast.AST, context: type[ast.expr_context] = ast.expr_context) -> list[str]:
    return [n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)]


def unread(code: Written) -> list[str]:
    """The parameters whose values are never read, or are replaced first."""
    waiting, replaced = list(code.parameters), []
    for statement in code.tree.body if isinstance(code.tree.body, list) else [code.tree.body]:
        read = names_in(statement, ast.Load)
        stored = names_in(statement, ast.Store)
        if isinstance(statement, ast.Assign):
            replaced += [name for name in waiting if name in stored and name not in read]
        waiting = [name for name in waiting if name not in read + stored]
    return [name for name in code.parameters if name in waiting + replaced]
