"""Recognize results: as those of a known mistake, or of one seen through a fault of form."""

import ast
from collections.abc import Iterator

import numpy as np

from autograder.kit import judge
from autograder.kit.diagnosis import forms
from autograder.kit.diagnosis.answer import Answer
from autograder.kit.diagnosis.results import (
    Result,
    Results,
    alike,
    all_alike,
    is_discrete,
    is_match,
    telling,
)
from autograder.kit.probe import Failure
from autograder.kit.spec import Mistake, Spec
from autograder.kit.verdict import Finding


def finding_of(mistake: Mistake) -> Finding:
    return Finding(mistake.kind, mistake.hint, mistake.section)


def named(spec: Spec, kind: str | None) -> Finding | None:
    """The exercise's own words for a kind of mistake, if it has any."""
    return next((finding_of(mistake) for mistake in spec.mistakes if mistake.kind == kind), None)


def expected(spec: Spec) -> Results:
    return tuple(case.expected for case in telling(spec.cases))


def is_familiar(spec: Spec, position: int, result: Result) -> bool:
    """A quick look at one case: might `directly` recognize results that include this one?"""
    right = expected(spec)[position]
    result = forms.flattened(result, right)
    wanted = [right, *(mistake.results[position] for mistake in spec.mistakes)]
    return not isinstance(result, Failure) and any(alike(result, each) for each in wanted)


def directly(answer: Answer, results: Results) -> list[Finding] | None:
    """The findings for results that are right or a known mistake's, perhaps as a column."""
    for column, seen in _readings(answer.spec, results):
        for findings, wanted in _candidates(answer):
            if is_match(seen, wanted):
                return findings + column
    return None


def recognize(answer: Answer, results: Results) -> list[Finding] | None:
    """All that is wrong with these results, if all of it is known. Right results give []."""
    if (findings := directly(answer, results)) is not None:
        return findings
    if findings := _by_family(answer, results):
        return findings
    if is_discrete(answer.spec.cases):
        return None
    column, seen = list(_readings(answer.spec, results))[-1]
    findings = _through_form(answer, seen) or by_part(answer, seen, complete=True)
    return findings + column if findings else None


def by_part(answer: Answer, results: Results, complete: bool) -> list[Finding]:
    """The mistakes that single parts of a returned tuple show. `complete` wants all explained."""
    right, size = expected(answer.spec), len(answer.spec.returns)
    if not size or any(_part(result, 0, size) is None for result in results):
        return []
    findings: dict[str, Finding] = {}
    # The last parts are the simplest, and a mistake in them usually carries into the first.
    for k in reversed(range(size)):
        got = [_part(result, k, size) for result in results]
        if all_alike(got, (_part(result, k, size) for result in right)):
            continue
        fitting = [
            mistake
            for mistake in _possible(answer)
            if all_alike(got, (_part(result, k, size) for result in mistake.results))
        ]
        kinds = {mistake.kind for mistake in fitting}
        if len(kinds) == 1 and not _is_blank(got):
            findings.setdefault(fitting[0].kind, finding_of(fitting[0]))
        elif complete and not kinds & findings.keys():
            return []
    return list(findings.values())


def _part(result: Result, k: int, size: int) -> Result:
    return result[k] if isinstance(result, tuple) and len(result) == size else None


def _is_blank(parts: list[Result]) -> bool:
    """All zeros or all ones, which too many mistakes come to for it to point to one."""
    arrays = [part for part in parts if isinstance(part, np.ndarray)]
    return any(all(np.allclose(array, value) for array in arrays) for value in (0, 1))


def _possible(answer: Answer) -> list[Mistake]:
    return [m for m in answer.spec.mistakes if not m.clues or answer.names.intersection(m.clues)]


def _candidates(answer: Answer) -> Iterator[tuple[list[Finding], Results]]:
    yield [], expected(answer.spec)
    for mistake in _possible(answer):
        yield [finding_of(mistake)], mistake.results


def _readings(spec: Spec, results: Results) -> Iterator[tuple[list[Finding], Results]]:
    """The results as they are, then without any axes of length 1 that the expected ones lack."""
    yield [], results
    flat = tuple(map(forms.flattened, results, expected(spec)))
    first = next((k for k, result in enumerate(results) if not isinstance(result, Failure)), 0)
    if not alike(flat[first], results[first]):
        yield [forms.COLUMN], flat


def _through_form(answer: Answer, results: Results) -> list[Finding]:
    """A fault of form on top of right results, or failing that on top of a known mistake."""
    if _is_blank([part for result in results for part in forms.parts(result)]):
        return []
    possible = list(forms.of(answer.spec, expected(answer.spec)))
    for findings, wanted in _candidates(answer):
        for form in possible:
            if all_alike(results, map(form.apply, wanted, range(len(wanted)))):
                if isinstance(results[0], Failure) or form.finding in findings:
                    continue
                # A sum and a mean are two ways to write most mistakes, and m apart. So beside a
                # mistake that is no mere factor, a factor of m proves nothing if the code divides.
                vague = form.varies and findings and forms.scaling(answer.spec, wanted) is None
                vague = vague and _divides(answer)
                return findings if vague else [*findings, form.finding]
    return []


def _divides(answer: Answer) -> bool:
    means = not answer.names.isdisjoint(["mean", "average"])
    return means or any(isinstance(getattr(n, "op", None), ast.Div) for _, n in answer.nodes())


def _by_family(answer: Answer, results: Results) -> list[Finding]:
    """Faults in the special families of cases that one kind of mistake alone is known to fail."""
    right, families = expected(answer.spec), [case.family for case in telling(answer.spec.cases)]

    def differing(these: Results, those: Results) -> Iterator[int]:
        return (k for k in range(len(these)) if not alike(these[k], those[k]))

    wrong = set(differing(results, right))
    if all(families[k] == judge.GENERAL for k in wrong) or not (
        is_discrete(answer.spec.cases) or judge.GENERAL not in {families[k] for k in wrong}
    ):
        return []
    owners: dict[str, dict[str, Mistake]] = {}
    for mistake in answer.spec.mistakes:
        failed = {families[k] for k in differing(mistake.results, right)}
        if len(failed) == 1 and failed != {judge.GENERAL}:
            owners.setdefault(failed.pop(), {}).setdefault(mistake.kind, mistake)
    for findings, wanted in _candidates(answer):
        unlike = list(differing(results, wanted))
        owned = [owners.get(family, {}) for family in dict.fromkeys(families[k] for k in unlike)]
        if wrong.issuperset(unlike) and all(len(kinds) == 1 for kinds in owned):
            if findings and len(owned) > 1:
                continue
            return findings + [finding_of(*kinds.values()) for kinds in owned]
    return []
