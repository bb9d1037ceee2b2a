"""Chapter 8: polynomial features."""

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises import Exercise
from autograder.exercises.problems import HOUSES, Drawn, houses, numbers, tables
from autograder.kit.judge import GENERAL, INTEGERS

# Family, m and degree.
SIZES = [(GENERAL, 4, 3), (GENERAL, 3, 2), ("degree 1", 3, 1), ("one row", 1, 3), ("square", 4, 4)]


def powers(rng: Generator) -> Drawn:
    for family, m, degree in SIZES:
        # Signs alternate, so that there is a negative number whenever there are two.
        yield family, {"x": abs(numbers(rng, m)) * (-1) ** np.arange(m), "degree": degree}
    yield HOUSES, {"x": houses(rng, 3)[:, 0], "degree": 5}
    # From 1,449 up, a sixth power is beyond 64-bit integers.
    yield INTEGERS, {"x": 10 * rng.integers(150, 400, 3), "degree": 6}


def standardized_powers(rng: Generator) -> Drawn:
    for family, m, degree in [*SIZES, (INTEGERS, 3, 3)]:
        x, sigma = numbers(rng, m + 1, family == INTEGERS), int(rng.integers(21, 30)) / 10
        yield family, {"x": x[1:], "degree": degree, "mu": float(x[0]), "sigma": sigma}
    yield HOUSES, {"x": houses(rng, 3)[:, 0], "degree": 5, "mu": 1505.0, "sigma": 500.0}


def areas(rng: Generator) -> Drawn:
    for family, m in [(GENERAL, 3), (GENERAL, 5), ("one row", 1), ("square", 2)]:
        yield family, {"x": (4 + numbers(rng, m)).round(1)}
    yield "a zero", {"x": np.append(0, 4 + numbers(rng, 3)).round(1)}
    yield HOUSES, {"x": houses(rng, 4)[:, 0]}
    yield INTEGERS, {"x": rng.permutation([2, 3, 5, 7, 11, 13, 17])[:4]}


polynomial_features = Exercise(solutions.polynomial_features, 3, powers, section="powers")
sqrt_features = Exercise(solutions.sqrt_features, 2, areas, section="square-root")
centred_powers = Exercise(solutions.centred_powers, 2, standardized_powers, section="centre-first")
add_interactions = Exercise(solutions.add_interactions, 3, tables, section="interactions")
