"""Chapter 7: the learning rate."""

import numpy as np
from numpy.random import Generator

import solutions
from autograder.exercises import Exercise
from autograder.exercises.histories import curves, relative_stops
from autograder.exercises.problems import Drawn, Problem, regression, regression_problems
from autograder.kit import fit
from autograder.kit.judge import GENERAL


def _sweep(rng: Generator, m: int, n: int, iterations: int) -> Problem:
    """A sweep whose winner is clear, and is neither the largest nor the smallest rate."""
    while True:
        problem = regression(rng, m, n)
        X, y = problem["X"], problem["y"]
        rates = solutions.largest_stable_alpha(X) * np.array([0.1, 0.3, 0.5, 0.85, 1.6])
        alphas = rng.permutation(rates.round(3))
        costs = np.array([fit(X, y, alpha, iterations).costs[-1] for alpha in alphas])
        first, second = np.argsort(costs)[:2]
        if costs[first] < 0.99 * costs[second] and min(alphas) < alphas[first] < max(alphas):
            return problem | {"alphas": alphas, "iterations": iterations}


def sweeps(rng: Generator) -> Drawn:
    for m, n, iterations in [(3, 1, 1), (5, 2, 2), (4, 1, 3), (4, 2, 1), (5, 1, 2), (3, 2, 4)]:
        yield GENERAL, _sweep(rng, m, n, iterations)
    for place in (0, 5):
        problem = _sweep(rng, 4, 1, 5)
        yield "not finite", problem | {"alphas": np.insert(problem["alphas"], place, 1e150)}


read_curve = Exercise(solutions.read_curve, 3, curves, section="reading-the-curve")
largest_stable_alpha = Exercise(
    solutions.largest_stable_alpha, 2, regression_problems, section="stability-limit"
)
has_settled = Exercise(solutions.has_settled, 2, relative_stops, section="relative-stopping")
best_alpha = Exercise(solutions.best_alpha, 3, sweeps, section="sweep")
