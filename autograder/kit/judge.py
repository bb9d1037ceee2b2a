"""The one judge: from what an answer did on some cases to the share of the points that it earns."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.kit import acceptance
from autograder.kit.probe import Outcome
from autograder.kit.spec import Case, Spec
from autograder.kit.values import same

# The families of cases that a right formula can fail.
INTEGERS, CONSTANT_COLUMN = "integers", "constant column"
CHANGED_ARGUMENT, LOOP = "changed argument", "loop"
# What each edge costs, as a share of the points. A right formula always keeps LEAST_SHARE.
EDGES = {INTEGERS: 0.25, CONSTANT_COLUMN: 0.25, CHANGED_ARGUMENT: 0.25, LOOP: 0.5}
LEAST_SHARE = 0.25

# A LARGE case is at least GROWTH bigger than the GENERAL ones in every dimension, so a loop over
# any dimension runs at least GROWTH more lines on it.
GENERAL, LARGE, GROWTH = "general", "large", 8


@dataclass(frozen=True)
class Marks:
    """`faults` holds the families of cases that failed, and the edges that were missed."""

    share: float
    faults: frozenset[str] = frozenset()


def passes(spec: Spec, case: Case, outcome: Outcome) -> bool:
    return outcome.failure is None and same(outcome.value, case.expected, spec.tolerance)


def mark(spec: Spec, cases: Sequence[Case], outcomes: Sequence[Outcome]) -> Marks:
    pairs = list(zip(cases, outcomes, strict=True))
    if spec.accept is None:
        faults = {case.family for case, outcome in pairs if not passes(spec, case, outcome)}
        share = float(faults <= EDGES.keys())
    else:
        faults = {case.family for case, outcome in pairs if outcome.failure}
        values = [outcome.value for outcome in outcomes]
        share = 0.0 if faults else getattr(acceptance, spec.accept)(cases, values)[0]
    if any(outcome.changed for outcome in outcomes):
        faults.add(CHANGED_ARGUMENT)
    if spec.vectorized and _loops(pairs):
        faults.add(LOOP)
    # Writing into an integer argument also raises or truncates: that is one bug, not two.
    charged = faults - {INTEGERS} if CHANGED_ARGUMENT in faults else faults
    kept = max(LEAST_SHARE, 1 - sum(EDGES.get(fault, 0) for fault in charged))
    return Marks(share * kept, frozenset(faults))


def _loops(pairs: list[tuple[Case, Outcome]]) -> bool:
    def steps(family: str) -> int:
        return max(outcome.steps for case, outcome in pairs if case.family == family)

    return steps(LARGE) - steps(GENERAL) >= GROWTH
