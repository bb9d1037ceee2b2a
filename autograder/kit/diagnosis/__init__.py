"""Name the mistake. This runs beside the student's code and sees only public cases.

A message says what was seen, then the likely cause. It never gives the fix, and it names no cause
that is in doubt. `docs/diagnosis.md` describes the method.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.kit import acceptance, judge
from autograder.kit.diagnosis import causes, edges, errors, plumbing, words
from autograder.kit.diagnosis.answer import Answer
from autograder.kit.diagnosis.words import Pair
from autograder.kit.probe import Namespace, NeverEnds, Outcome
from autograder.kit.spec import Spec
from autograder.kit.verdict import Diagnosis, Finding

__all__ = ["diagnose", "diagnose_syntax"]

_UNKNOWN = Finding(
    None,
    "The cause is not one that this check knows. Work this case by hand, and print each step of "
    "your function to see where the two part.",
)
_UNKNOWN_FACTOR = Finding(None, "Compare your code with the formula: where does that come in?")


def diagnose(
    spec: Spec, function: Callable[..., Any], namespace: Namespace, outcomes: Sequence[Outcome]
) -> Diagnosis:
    """Explain why an answer with these outcomes on the public cases is not worth full marks."""
    pairs = list(zip(spec.cases, outcomes, strict=True))
    try:
        with np.errstate(all="ignore"):
            answer = Answer.of(spec, function, namespace)
            found = _stopped(answer, pairs) or _explained(answer, pairs)
    except Exception as error:  # Code too odd to explain still gets its marks.
        return Diagnosis(f"It fails some of the cases. Looking for the cause raised {error!r}.")
    # A slip's usual section may lie in a chapter that the student has not reached.
    findings = (
        f if f.section in spec.readings else replace(f, section=None) for f in found.findings
    )
    return replace(found, findings=tuple(findings))


def diagnose_syntax(error: SyntaxError, def_line: int = 1) -> Diagnosis:
    """Explain code that Python cannot read. `def_line` is where the answer starts in it."""
    line = max(1, (error.lineno or def_line) - def_line + 1)
    return Diagnosis(f"Python cannot read your code: {error.msg}.", (errors.syntax(error, line),))


def _stopped(answer: Answer, pairs: Sequence[Pair]) -> Diagnosis | None:
    """An exception whose cause is plain, and which hides whatever else may be wrong."""
    for case, outcome in pairs:
        if not (failure := outcome.failure):
            continue
        if failure.kind in (NeverEnds.__name__, "RecursionError"):
            seen = f"{words.given(case, in_full=False)} your function did not finish."
            return Diagnosis(seen, (errors.endless(answer, failure),))
        if failure.kind == "NotImplementedError":
            if findings := plumbing.without_placeholder(answer):
                return Diagnosis("Your function raises NotImplementedError.", tuple(findings))
            return Diagnosis("Not finished yet: it still raises NotImplementedError.", missing=True)
        # A variable that is unset only on some inputs is the sign of another mistake.
        sometimes = failure.kind == "UnboundLocalError" and not pairs[0][1].failure
        if not sometimes and (finding := errors.cause(answer, failure, outcome.steps)):
            return Diagnosis(words.stopped(failure), (finding,))
    return None


def _explained(answer: Answer, pairs: Sequence[Pair]) -> Diagnosis:
    if answer.spec.accept:
        return _not_accepted(answer, pairs)
    failed = [pair for pair in pairs if not judge.passes(answer.spec, *pair)]
    if core := [pair for pair in failed if pair[0].family not in judge.EDGES]:
        return _wrong_formula(answer, pairs, core)
    return _right_formula(answer, pairs, failed)


def _not_accepted(answer: Answer, pairs: Sequence[Pair]) -> Diagnosis:
    changed = edges.changed_argument(answer, pairs)
    case, outcome = next((pair for pair in pairs if pair[1].failure), pairs[0])
    if outcome.failure:
        seen = words.seen(answer.spec, case, outcome, with_inputs=False)
        findings = plumbing.notebook_variable(answer, sure=True)
        return Diagnosis(seen, (*(findings or [errors.meaning(outcome.failure)]), *changed))
    if outcome.value is None:
        findings = plumbing.nothing_returned(answer, (None,), outcome.printed)
        return Diagnosis("You returned None.", tuple(findings[:1]))
    values = [outcome.value for _, outcome in pairs]
    finding = getattr(acceptance, answer.spec.accept or "")(answer.spec.cases, values)[1]
    return Diagnosis("", (*filter(None, [finding]), *changed))


def _wrong_formula(answer: Answer, pairs: Sequence[Pair], failed: Sequence[Pair]) -> Diagnosis:
    case, outcome = words.smallest(failed)
    findings = causes.find(answer, pairs)
    seen = words.seen(answer.spec, case, outcome, with_inputs=not findings)
    if failure := outcome.failure:
        if not findings:
            findings = [errors.meaning(failure)]
        elif not any(finding.line for finding in findings):
            findings[0] = errors.located(findings[0], failure)
    relation = words.relation(pairs)
    unknown = _UNKNOWN_FACTOR if relation else _UNKNOWN
    findings = [*findings, *edges.changed_argument(answer, pairs)] or [unknown]
    findings += edges.divides_by_no_spread(answer, pairs)
    return Diagnosis(f"{seen}\n{relation}".strip(), tuple(findings))


def _right_formula(answer: Answer, pairs: Sequence[Pair], failed: Sequence[Pair]) -> Diagnosis:
    faults = judge.mark(answer.spec, answer.spec.cases, [outcome for _, outcome in pairs]).faults
    if not faults:
        return Diagnosis("")
    findings = edges.changed_argument(answer, pairs)
    seen = ["Your formula is right, so you keep part of the points."]
    first = {pair[0].family: pair for pair in reversed(failed)}
    # Writing into an integer argument also raises or truncates: that is one bug, not two.
    if judge.INTEGERS in first and not findings:
        example = words.seen(answer.spec, *first[judge.INTEGERS], with_inputs=False)
        seen.append(f"It fails on arrays of integers. {example}")
        findings.append(edges.integers(answer, *first[judge.INTEGERS]))
    if judge.CONSTANT_COLUMN in first:
        example = words.seen(answer.spec, *first[judge.CONSTANT_COLUMN], with_inputs=True)
        seen.append(f"It fails when a column is constant. {example}")
        findings.append(edges.constant_column(answer, first[judge.CONSTANT_COLUMN][0]))
    if judge.LOOP in faults:
        findings.append(edges.loop(answer))
    return Diagnosis("\n".join(seen), tuple(findings))
