"""A reader's answers: which of them need which, and the notebook that holds them.

This runs in the browser. It may import only the kit and the standard library.
"""

import builtins
import json
import symtable
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Answer:
    """The text in one exercise's editor."""

    name: str
    chapter: int
    code: str


def needed(answer: Answer, earlier: Sequence[Answer], given: Iterable[str]) -> list[Answer]:
    """The earlier answers that this one uses, itself or through others, in the book's order.

    `given` holds the names that are there without any answer, such as `np`.
    """
    makers = {name: other for other in earlier for name in _names(other.code)[0]}
    # An exercise's name means its own answer, even one that Python cannot read.
    makers |= {other.name: other for other in earlier}
    wanted = makers.keys() - {*given, *vars(builtins)}
    found: set[Answer] = set()
    waiting = [answer]
    while waiting:
        made, used = _names(waiting.pop().code)
        waiting += (new := {makers[name] for name in (used - made) & wanted} - found)
        found |= new
    return [other for other in earlier if other in found]


def filled(blank: str, answers: Sequence[Answer], chapter: int, given: Iterable[str]) -> str:
    """A chapter's notebook with its answers, and those from earlier chapters that they need."""
    own = {answer.name: answer for answer in answers if answer.chapter == chapter}
    used = {
        other
        for answer in own.values()
        for other in needed(answer, answers[: answers.index(answer)], given)
    }
    carried = [answer for answer in answers if answer in used and answer.chapter != chapter]
    notebook = json.loads(blank)
    cells: list[dict[str, object]] = []
    for cell in notebook["cells"]:
        if answer := own.get(cell["metadata"].get("nbgrader", {}).get("grade_id")):
            cell["source"] = answer.code
            cells += map(_carried_cell, carried)
            carried = []
        cells.append(cell)
    return json.dumps(notebook | {"cells": cells}, ensure_ascii=False, indent=1) + "\n"


def _carried_cell(answer: Answer) -> dict[str, object]:
    note = f"# From chapter {answer.chapter}: your answers below use this one."
    return {
        "cell_type": "code",
        "id": f"earlier-{answer.name}",
        "metadata": {},
        "execution_count": None,
        "outputs": [],
        "source": f"{note}\n{answer.code}",
    }


def _names(code: str) -> tuple[set[str], set[str]]:
    """The global names that code makes, and those that it uses."""
    try:
        module = symtable.symtable(code, "<answer>", "exec")
    except (SyntaxError, ValueError):
        return set(), set()
    made = {s.get_name() for s in module.get_symbols() if s.is_assigned() or s.is_imported()}
    return made, {s.get_name() for s in _symbols(module) if s.is_global() and s.is_referenced()}


def _symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from table.get_symbols()
    for child in table.get_children():
        yield from _symbols(child)
