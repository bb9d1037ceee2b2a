"""Cost histories. A verdict of yes or no says little, so each rule gets a case on either side."""

import numpy as np
from numpy.random import Generator

from autograder.exercises.problems import Drawn, Problem
from autograder.kit.judge import GENERAL

BOUNDARY, RISING, SHORT = "boundary", "rising cost", "short history"
DOLLARS, NOT_FINITE = "costs in dollars", "not finite"
Listed = list[tuple[str, Problem]]


def _history(*costs: float, **tolerance: float) -> Problem:
    return {"costs": np.array(costs, dtype=float).round(12)} | tolerance


def _shuffled(rng: Generator, cases: Listed) -> Drawn:
    """So that the order of the right verdicts differs from seed to seed."""
    return (cases[k] for k in rng.permutation(len(cases)))


def _either_rule(rng: Generator, small: float) -> Listed:
    """Cases for both stopping rules. `small` is a decrease that ends a run near a cost of 5."""
    J, high = float(rng.integers(4, 9)), float(rng.integers(20, 90))
    return [
        (GENERAL, _history(high, J + 3, J + small, J)),
        (GENERAL, _history(J + small, J)),
        (GENERAL, _history(high + small, high, J + 2, J)),
        (GENERAL, _history(high, J + 2 + small, J + 2, J)),
        (GENERAL, _history(high, J + 0.2, J, tolerance=0.5)),
        (GENERAL, _history(high, J + small, J, tolerance=1e-9)),
        (RISING, _history(high, J, J + small)),
        (RISING, _history(high, J, J + 2)),
        (BOUNDARY, _history(high, J, J)),
        (SHORT, _history(J)),
        (SHORT, _history(small / 10)),
        (SHORT, _history()),
    ]


def absolute_stops(rng: Generator) -> Drawn:
    J, small = float(rng.integers(2, 9)), int(rng.integers(6, 9)) / 1e4
    cases = [
        (GENERAL, _history(J + 9, J + 2 * small, J)),
        (GENERAL, _history(J, 0.01 + small, 0.01)),
        (GENERAL, _history(J + 1, J, small)),
        # Quarters are exact in binary, so this decrease is the tolerance by any arithmetic.
        (BOUNDARY, _history(J + 9, J + 0.25, J, tolerance=0.25)),
        (DOLLARS, _history(2e9 * J, 1e9 * J + 50, 1e9 * J)),
    ]
    return _shuffled(rng, _either_rule(rng, small) + cases)


def relative_stops(rng: Generator) -> Drawn:
    J, small = float(rng.integers(2, 9)), int(rng.integers(1, 4)) / 1e6
    cases = [
        (GENERAL, _history(1000 * J, J * (1 + 1.5e-6), J)),
        (GENERAL, _history(J, small / 5, small / 10)),
        (BOUNDARY, _history(9 * J, 4 * J, 3 * J, tolerance=0.25)),
        (BOUNDARY, _history(J, 0, 0)),
        (DOLLARS, _history(2e9 * J, 1e9 * J + 700 * J, 1e9 * J)),
    ]
    return _shuffled(rng, _either_rule(rng, small) + cases)


def curves(rng: Generator) -> Drawn:
    J, fall = float(rng.integers(10, 20)), 10.0 * int(rng.integers(5, 10))
    top = J + 9 + fall
    cases = [
        (GENERAL, _history(top, J + 9, J + 2, J + 0.007 * fall, J)),
        (GENERAL, _history(top, J + 9, J + 2, J + 0.013 * fall, J)),
        (GENERAL, _history(top, J + 9, J + 8.9)),
        (GENERAL, _history(top, top - 1, top - 1.9)),
        (GENERAL, _history(top, top - 1, J + 1, J + 0.1, J)),
        (DOLLARS, _history(*1e8 * np.array([top, J + 9, J + 0.01, J]))),
        (DOLLARS, _history(1e8 * J, 1e8 * J - 900, 1e8 * J - 1700)),
        (RISING, _history(J, 3 * J, top, 9 * top)),
        (RISING, _history(top, J + 9, J, 1.007 * J)),
        (RISING, _history(top, J + 9, J, 1.013 * J)),
        (RISING, _history(top, J, J + 20, J + 9)),
        (RISING, _history(top, J, J + 9.1, J + 9)),
        (RISING, _history(top, J + 9, J + 20, J + 0.1, J)),
        (NOT_FINITE, _history(J, 1e200, np.inf)),
        (NOT_FINITE, _history(J, 1e200, np.inf, np.nan)),
        (BOUNDARY, _history(0, 0, 0)),
    ]
    return _shuffled(rng, cases)
