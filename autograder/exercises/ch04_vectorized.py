"""Chapter 4: the vectorized form."""

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises import Exercise
from autograder.exercises.problems import Drawn, also_large, table


def candidates(rng: Generator) -> Drawn:
    for k, (family, problem) in zip([4, 2, 2, 3, 1, 4, 3, 2, 3, 12], also_large(rng), strict=True):
        theta = problem["theta"]
        others = theta + table(rng, k, len(theta), whole=theta.dtype.kind == "i")[1:]
        yield family, problem | {"thetas": np.vstack([theta, others]).round(1)}


gradient = Exercise(solutions.gradient, 4, also_large, section="matrix-form", vectorized=True)
vectorized_step = Exercise(
    solutions.vectorized_step, 3, also_large, section="matrix-form", vectorized=True
)
many_costs = Exercise(solutions.many_costs, 3, candidates, section="many-costs", vectorized=True)
