"""Choose the statements of a notebook that grading runs, and find each answer's text."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from autograder.kit.source import is_untouched
from autograder.notebook.statements import Broken, Statement, split


@dataclass(frozen=True)
class Program:
    statements: tuple[Statement, ...]
    # The text of each answer's last real definition, readable or not.
    sources: dict[str, str]
    syntax_errors: dict[str, SyntaxError]


def plan(cells: Sequence[str], book: str, stubs: Mapping[str, str]) -> Program:
    """`book` is the chapter's text, and `stubs` has what each of its answers starts as."""
    statements, sources, syntax_errors = [], {}, {}
    for item in (item for cell in cells for item in split(cell)):
        if isinstance(item, Broken):
            found = re.match(r"\s*(?:def\s+)?(\w+)\s*(?:\(.*:|\(|=)", item.text)
            if found and found[1] in stubs and _means_to_define(item.text):
                syntax_errors[found[1]] = item.error
                sources.setdefault(found[1], item.text)
        elif not _is_idle(item.node, stubs):
            statements.append(item)
            if (item.is_definition and not item.is_import) or "lambda" in item.text:
                sources |= dict.fromkeys(item.binds & stubs.keys(), item.text)
    # The chapter's own imports come first, in case their cell was deleted or moved.
    statements[:0] = _imports(book)
    own = [s for s in statements if not s.is_definition and f"\n{s.text}\n" not in book]
    chosen = _choose(statements, set(own), set(stubs))
    return Program(tuple(s for s in statements if s in chosen), sources, syntax_errors)


def _means_to_define(text: str) -> bool:
    first = text.lstrip().partition("\n")[0].rstrip()
    return first.startswith("def") or first.endswith(":") or "lambda" in first


def _is_idle(node: ast.stmt, stubs: Mapping[str, str]) -> bool:
    """An untouched stub defines nothing, and `check` does nothing in grading."""
    match node:
        case ast.FunctionDef(name):
            return is_untouched(node, stubs.get(name, ""))
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Name(name)])):
            return name in stubs
    return False


@cache
def _imports(book: str) -> list[Statement]:
    lines = re.findall(r"^(?:import \w+|from [\w.]+ import ).*$", book, re.MULTILINE)
    items = (item for line in ["import numpy as np", *lines] for item in split(line))
    return [item for item in items if isinstance(item, Statement)]


def _choose(statements: list[Statement], own: set[Statement], answers: set[str]) -> set[Statement]:
    """All that an answer may depend on, and all the student's own code with what it imports."""
    fixed = {name for s in statements if s.is_definition and len(s.binds) == 1 for name in s.binds}
    stars = {s for s in statements if s.is_import and not s.binds}

    def affects(statement: Statement, needed: set[str]) -> bool:
        # The student's code may change any variable that it mentions; the book's does not.
        touched = statement.reads if statement in own else statement.alters
        return not needed.isdisjoint(statement.binds) or bool((touched & needed) - fixed)

    chosen = _close(statements, answers, affects)
    definitions = [s for s in statements if s.is_definition]
    used = {name for statement in own for name in statement.reads}
    return chosen | own | stars | _close(definitions, used, affects)


def _close(
    statements: list[Statement], names: set[str], affects: Callable[[Statement, set[str]], bool]
) -> set[Statement]:
    chosen: set[Statement] = set()
    needed, size = set(names), -1
    while size < len(chosen):
        size = len(chosen)
        # Backwards, as a statement mostly depends on those above it.
        for statement in reversed(statements):
            if statement not in chosen and affects(statement, needed):
                chosen.add(statement)
                # A function that assigns a needed global makes its callers matter too.
                needed |= statement.reads | (statement.binds if statement.is_definition else set())
    return chosen
