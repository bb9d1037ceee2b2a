"""Chapter 3: one parameter at a time."""

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises import Exercise
from autograder.exercises.problems import HOUSES, ZERO_THETA, Drawn, regression, regression_problems
from autograder.kit.judge import GENERAL, INTEGERS
from solutions.arrays import Vector


def one_parameter(rng: Generator) -> Drawn:
    chosen = [1, 1, 2, 0, 3, 2, 1, 2, 1]
    for j, (family, problem) in zip(chosen, regression_problems(rng), strict=True):
        yield family, problem | {"j": j, "epsilon": float(rng.choice([0.01, 0.05, 0.1]))}
    yield GENERAL, regression(rng, 4, 1) | {"j": 0, "epsilon": 0.001}


def lines(rng: Generator) -> Drawn:
    sizes = [(GENERAL, 3), (GENERAL, 5), ("one row", 1), ("square", 2), (ZERO_THETA, 4)]
    for family, m in [*sizes, (HOUSES, 6), (INTEGERS, 5)]:
        problem = regression(rng, m, 1, family)
        theta0, theta1 = problem["theta"].tolist()
        yield family, problem | {"x": problem["X"][:, 1], "theta0": theta0, "theta1": theta1}


def in_turn(x: Vector, y: Vector, theta0: float, theta1: float, alpha: float) -> tuple[float, ...]:
    theta0 = theta0 - alpha * np.mean(theta0 + theta1 * x - y)
    theta1 = theta1 - alpha * np.mean((theta0 + theta1 * x - y) * x)
    return theta0, theta1


partial_derivative = Exercise(solutions.partial_derivative, 3, one_parameter, section="one-rule")
numerical_derivative = Exercise(
    solutions.numerical_derivative, 2, one_parameter, section="numerical-check"
)
step_line = Exercise(
    solutions.step_line,
    2,
    lines,
    section="simultaneous-update",
    returns=("theta0", "theta1"),
    starter=in_turn,
)
step_per_parameter = Exercise(
    solutions.step_per_parameter, 3, regression_problems, section="the-update"
)
