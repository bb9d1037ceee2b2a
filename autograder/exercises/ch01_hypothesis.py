"""Chapter 1: the hypothesis."""

from numpy.random import Generator

import solutions
from autograder.exercises import Exercise
from autograder.exercises.problems import (
    HOUSES,
    Drawn,
    dollars,
    houses,
    numbers,
    regression_problems,
    tables,
)
from autograder.kit.judge import GENERAL, INTEGERS


def single_houses(rng: Generator) -> Drawn:
    for family in (HOUSES, GENERAL, GENERAL, INTEGERS):
        whole = family == INTEGERS
        house = houses(rng, 2)[0] if family == HOUSES else abs(numbers(rng, 3, whole))
        theta = dollars(rng) if family == HOUSES else numbers(rng, 4, whole)
        area, floors, age = house.tolist()
        yield family, {"area": area, "floors": floors, "age": age, "theta": theta}


def pairs_of_houses(rng: Generator) -> Drawn:
    for family, n in [(GENERAL, 3), (GENERAL, 2), ("one feature", 1), ("wide", 5), (INTEGERS, 3)]:
        first, second = numbers(rng, 2 * n, family == INTEGERS).reshape(2, n)
        yield family, {"first": first, "second": second, "theta": numbers(rng, n + 1)}
    first, second = houses(rng, 2)
    yield HOUSES, {"first": first, "second": second, "theta": dollars(rng)}


house_price = Exercise(solutions.house_price, 2, single_houses, section="several-features")
price_gap = Exercise(solutions.price_gap, 2, pairs_of_houses, section="units-of-theta")
add_intercept = Exercise(
    solutions.add_intercept, 3, tables, section="column-of-ones", forbids=("design_matrix",)
)
predict = Exercise(solutions.predict, 3, regression_problems, section="all-houses-at-once")
