"""From declarations to what students receive, and the checks that come first."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from autograder import course
from autograder.errors import CourseError
from autograder.exercises.declaration import Exercise
from autograder.exercises.discovery import catalog, of_chapter
from autograder.kit import judge
from autograder.kit.probe import Namespace, observe
from autograder.kit.source import run_cell
from autograder.kit.spec import Reading, Spec


@cache
def bare_spec(exercise: Exercise) -> Spec:
    """All that marking needs. The known mistakes are left out, as they take time to run."""
    names = list(catalog())
    return Spec(
        name=exercise.name,
        points=exercise.points,
        stub=exercise.stub,
        cases=exercise.cases_for(None),
        mistakes=(),
        rules=exercise.rules,
        tolerance=exercise.tolerance,
        vectorized=exercise.vectorized,
        accept=exercise.accept.__name__ if exercise.accept else None,
        returns=exercise.returns,
        section=exercise.section,
        readings=_readings(exercise.chapter),
        earlier=tuple(names[: names.index(exercise.name)]),
    )


@cache
def public_spec(exercise: Exercise) -> Spec:
    """All that students receive of an exercise."""
    spec = bare_spec(exercise)
    if spec.accept:
        # An acceptance test names its own mistakes.
        return spec
    return replace(spec, mistakes=exercise.observed(spec.cases, spec.rules, spec.section))


def spec_named(name: str) -> Spec | None:
    return public_spec(catalog()[name]) if name in catalog() else None


def freeze(folder: Path, chapters: Iterable[int]) -> None:
    """Write the files that a student's copy of the kit checks against."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in chapters:
        for exercise in of_chapter(number):
            (folder / f"{exercise.name}.json").write_text(public_spec(exercise).to_json(), "utf-8")


def verify(chapters: Iterable[int]) -> None:
    """Refuse a reference that fails its own checks, and a known mistake that passes them."""
    for number in chapters:
        namespace: Namespace = {"np": np}
        for exercise in of_chapter(number):
            if problem := _problem(exercise, namespace):
                raise CourseError(f"{exercise.file}: {exercise.name} {problem}")


def _problem(exercise: Exercise, namespace: Namespace) -> str | None:
    spec = bare_spec(exercise)
    families = {case.family for case in spec.cases}
    if not isinstance(spec.points, int | float) or spec.points <= 0:
        return f"has {spec.points!r} points. Give it a positive number."
    if not families - judge.EDGES.keys():
        return "has no cases but edges. Give it some of the family 'general'."
    if spec.vectorized and not {judge.GENERAL, judge.LARGE} <= families:
        return "is vectorized, so it needs cases of the families 'general' and 'large'."
    if spec.section and spec.section not in spec.readings:
        return f"points to the section {spec.section!r}. Put that label above a heading."
    # The text is run as a notebook would run it, where nothing but `np` has been imported.
    run_cell(exercise.solution, namespace)
    outcomes = observe(namespace[spec.name], namespace, [c.args for c in spec.cases], spec.rules)
    marks = judge.mark(spec, spec.cases, outcomes)
    if marks.share < 1:
        errors = [outcome.failure.text for outcome in outcomes if outcome.failure]
        why = errors[0] if errors else ", ".join(sorted(marks.faults)) or "not accepted"
        return f"fails its own checks ({why}). Mend it in {exercise.solution_file}."
    for mistake in exercise.own:
        if not mistake.hint:
            return f"has a mistake without a hint, {mistake.kind}. Give it a docstring."
        outcomes = observe(mistake.function, {}, [c.args for c in spec.cases], spec.rules)
        failures = [outcome.failure for outcome in outcomes if outcome.failure]
        if len(failures) == len(outcomes):
            return (
                f"has a mistake, {mistake.kind}, that always raises ({failures[0].text}). Mend it."
            )
        if judge.mark(spec, spec.cases, outcomes).share == 1:
            return f"cannot tell the mistake {mistake.kind} from a right answer. Add a case."
    return None


@cache
def _readings(last_chapter: int) -> dict[str, Reading]:
    pages = [page for page in course.pages() if page.number <= last_chapter]
    return {
        label: Reading(title, page.number or None, page.stem, label, page.url(label))
        for page in pages
        for label, title in page.sections.items()
    }
