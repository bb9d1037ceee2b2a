"""Families of cases that many exercises share."""

from collections.abc import Iterator
from typing import Any

import numpy as np

Problem = dict[str, Any]


def regression_problems(rng: np.random.Generator) -> Iterator[tuple[str, Problem]]:
    for family, m, n in [("general", 5, 2), ("one feature", 4, 1), ("large", 14, 11)]:
        X = np.column_stack([np.ones(m), rng.uniform(-3, 3, (m, n)).round(1)])
        yield family, {"X": X, "y": rng.uniform(-9, 9, m), "theta": rng.uniform(-3, 3, n + 1)}
