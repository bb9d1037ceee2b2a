"""Name the mistake. This runs beside the student's code and sees only public cases."""

from collections.abc import Callable, Sequence
from typing import Any

from autograder.kit import acceptance
from autograder.kit.judge import passes
from autograder.kit.probe import Namespace, Outcome
from autograder.kit.spec import Spec
from autograder.kit.verdict import Diagnosis, Finding


def diagnose(
    spec: Spec, function: Callable[..., Any], namespace: Namespace, outcomes: Sequence[Outcome]
) -> Diagnosis:
    """Explain why an answer with these outcomes on the public cases is not worth full marks."""
    if spec.accept and not any(outcome.failure for outcome in outcomes):
        finding = getattr(acceptance, spec.accept)(spec.cases, [o.value for o in outcomes])[1]
        return Diagnosis("", (finding,) if finding else ())
    for case, outcome in zip(spec.cases, outcomes, strict=True):
        if not passes(spec, case, outcome):
            return Diagnosis(f"Got {outcome.failure or outcome.value}; expected {case.expected}.")
    return Diagnosis("")


def diagnose_syntax(error: SyntaxError, def_line: int = 1) -> Diagnosis:
    """Explain code that Python cannot read. `def_line` is where the answer starts in it."""
    line = max(1, (error.lineno or def_line) - def_line + 1)
    return Diagnosis("", (Finding("syntax-error", f"Line {line}: {error.msg}", line=line),))
