"""Classes to time: the built notebooks, filled in with the model-written answers of the tests."""

import ast
import base64
import json
import random
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

from autograder import course, exercises

WRONG_SHARE = 0.2
Notebook = dict[str, Any]


def handed_in(built: Path) -> dict[str, Notebook]:
    """Each chapter's student notebook, with the outputs that a solved one saves."""
    notebooks = {}
    for chapter in course.chapters().values():
        notebook = nbformat.read(built / "notebooks" / f"{chapter.stem}.ipynb", 4)
        for cell in _answer_cells(notebook):
            cell["source"] = exercises.catalog()[cell["metadata"]["nbgrader"]["grade_id"]].solution
        client = NotebookClient(notebook, resources={"metadata": {"path": built / "notebooks"}})
        client.execute(stderr=subprocess.DEVNULL)
        notebooks[chapter.stem] = json.loads(json.dumps(notebook))
    return notebooks


def students(
    notebooks: dict[str, Notebook], size: int, edit_all: bool = False, megabytes: int | None = None
) -> Iterator[tuple[str, str, str]]:
    """Yield (student, chapter, file), taking the chapters in turn.

    With `megabytes`, one saved figure of that size takes the place of the real outputs.
    """
    rng, answers = random.Random(0), _answers()
    figure = base64.b64encode(rng.randbytes((megabytes or 0) * 750_000)).decode()
    output = {"output_type": "display_data", "metadata": {}, "data": {"image/png": figure}}
    for number in range(size):
        stem = list(notebooks)[number % len(notebooks)]
        notebook = notebooks[stem] | {"cells": [dict(cell) for cell in notebooks[stem]["cells"]]}
        code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        for cell in _answer_cells(notebook):
            name = cell["metadata"]["nbgrader"]["grade_id"]
            verdict = "wrong" if rng.random() < WRONG_SHARE else "right"
            cell["source"] = _marked(rng.choice(answers[name, verdict]), number)
        for cell in code:
            if edit_all and "nbgrader" not in cell["metadata"]:
                cell["source"] = _marked(cell["source"], number)
            if megabytes is not None:
                cell["outputs"] = [output] if cell is code[-1] else []
        yield f"student{number:05}", stem, json.dumps(notebook, indent=1)


def _answer_cells(notebook: Notebook) -> list[dict[str, Any]]:
    return [c for c in notebook["cells"] if c["metadata"].get("nbgrader", {}).get("solution")]


def _answers() -> dict[tuple[str, str], list[str]]:
    found = defaultdict(list)
    for name, exercise in exercises.catalog().items():
        found[name, "right"].append(exercise.solution)
    for file in sorted((course.root() / "tests" / "answers").glob("*.json")):
        for answer in json.loads(file.read_bytes()) if file.stem != "kinds" else []:
            found[answer["exercise"], answer["verdict"]].append(answer["code"])
    return found


def _marked(source: str, student: int) -> str:
    """Make each statement's text this student's own, so that none is recognized or cached."""
    lines = source.split("\n")
    python = "\n".join("" if line.startswith("%%") else line for line in lines)
    for statement in ast.parse(python).body:
        lines[(statement.end_lineno or 0) - 1] += f"  # {student}"
    return "\n".join(lines)
