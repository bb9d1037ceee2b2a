"""What the page asks of Python: run an answer as a notebook would, and hand it to the kit's judge.

This runs in the browser. It may import only the kit and the standard library.
"""

import io
import json
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

import numpy as np

from autograder import kit
from autograder.kit import checking, source
from autograder.kit.diagnosis import diagnose_syntax
from autograder.kit.probe import Namespace, NeverEnds, StepCounter
from autograder.kit.spec import Spec
from autograder.kit.verdict import Verdict, conclude
from autograder.publish.editor.answers import Answer, filled, needed

# What an answer may use outside the judge's calls: characters printed, and lines run.
MAX_OUTPUT, MAX_STEPS = 5_000, 1_000_000


class _Output(io.StringIO):
    """Keeps the start of what is printed."""

    def write(self, text: str) -> int:
        super().write(text[: MAX_OUTPUT + 1 - self.tell()])
        return len(text)

    def shown(self) -> str:
        text = self.getvalue()
        return text if len(text) <= MAX_OUTPUT else f"{text[:MAX_OUTPUT]}\n… the rest is left out."


def respond(message: str) -> str:
    """Answer one request from the page. Both are JSON."""
    request = json.loads(message)
    action = check if request.pop("action") == "check" else notebook
    request["answers"] = [Answer(**answer) for answer in request["answers"]]
    return json.dumps(action(**request))


def notebook(answers: list[Answer], helpers: list[str], chapter: int, blank: str) -> str:
    return filled(blank, answers, chapter, _fresh(helpers).keys())


def check(
    answers: list[Answer], helpers: list[str], def_line: int, pages: dict[str, str]
) -> dict[str, Any]:
    """Judge the last of the answers, whose `def` is on `def_line`. It may call the others.

    `pages` gives the address of each page of the book. The result's `line` counts from the top.
    """
    *earlier, answer = answers
    spec, namespace, output, error = _spec(answer.name), _fresh(helpers), _Output(), ""
    try:
        compile(answer.code, source.cell_name(answer.code), "exec")
    except SyntaxError as unreadable:
        source.remember(source.cell_name(answer.code), answer.code)
        def_line = def_line if def_line <= (unreadable.lineno or 1) else 1
        verdict = conclude(spec, 0, diagnose_syntax(unreadable, def_line))
    else:
        with _numpy_restored():
            for other in needed(answer, earlier, namespace):
                # If the answer cannot be run its stub stays, and the judge says which to mend.
                source.run_cell(_spec(other.name).stub, namespace)
                _run(other.code, namespace, _Output())
            namespace.pop(answer.name, None)
            error = _run(answer.code, namespace, output)
            verdict = _judge(spec, namespace, stopped=bool(error))
    return {
        "status": verdict.status,
        "score": verdict.score,
        "mistakes": verdict.mistakes,
        "line": verdict.line and verdict.line + def_line - 1,
        "html": verdict.html(lambda reading: f"{pages[reading.page]}#{reading.label}"),
        "output": output.shown(),
        "error": error,
    }


def _spec(name: str) -> Spec:
    spec = checking.load(name)
    assert spec is not None, f"the page and the kit disagree about {name}"
    return spec


def _fresh(helpers: list[str]) -> Namespace:
    return {"__name__": "__main__", "np": np} | {name: getattr(kit, name) for name in helpers}


def _judge(spec: Spec, namespace: Namespace, stopped: bool) -> Verdict:
    if spec.name in namespace:
        return checking.verdict(spec.name, namespace)
    # The kit's words for this are about running a notebook's cells.
    why = "Your code stopped before it defined" if stopped else "Your code does not define"
    return conclude(spec, 0, checking.unwritten(f"{why} a function named {spec.name}."))


def _run(code: str, namespace: Namespace, output: _Output) -> str:
    """Run an answer's text. Return what stopped it, if anything did."""
    try:
        with redirect_stdout(output), redirect_stderr(output), warnings.catch_warnings():
            StepCounter(namespace, MAX_STEPS).run(source.run_cell, code, namespace)
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.line for frame in frames if frame.filename == source.cell_name(code)]
        what = f"{type(error).__name__}: {error}"
        if isinstance(error, NeverEnds):
            what = f"It had run {MAX_STEPS:,} lines. Is there a loop that never ends?"
        return f"Your code stopped at: {next(iter(lines), '')}\n{what}"[:MAX_OUTPUT]
    return ""


@contextmanager
def _numpy_restored() -> Iterator[None]:
    """A slip such as `np.random.seed = 0` must not outlast its check: a page has no restart."""
    saved = {module: dict(vars(module)) for module in (np, np.linalg, np.random)}
    try:
        with np.printoptions(), np.errstate():
            yield
    finally:
        for module, names in saved.items():
            vars(module).update(names)
