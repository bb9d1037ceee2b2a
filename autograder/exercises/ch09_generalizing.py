"""Chapter 9: does it generalize?"""

from collections.abc import Iterator
from itertools import combinations, cycle

import numpy as np
from numpy.polynomial.polynomial import polyfit, polyval

import solutions
from autograder.exercises import Exercise
from autograder.exercises.houses import Town
from autograder.exercises.problems import Problem
from autograder.kit import acceptance, z_scores
from solutions.arrays import Matrix, Vector

Drawn = Iterator[tuple[str, Problem]]
Split = tuple[Vector, Vector]


def splits(rng: np.random.Generator) -> Drawn:
    m = acceptance.MANY_ROWS + 4 * int(rng.integers(10))
    seed = int(rng.integers(1, 1000))
    # A small case to quote, one that rounds up and one that rounds down, then the seeds.
    sizes = [(10, 0.3, seed), (23, 0.2, seed), (31, 0.4, seed)]
    for values in sizes + [(m, 0.25, each) for each in (seed, seed, seed + 1, 0, 0)]:
        yield "general", dict(zip(["m", "fraction", "seed"], values, strict=True))


split_rows = Exercise(
    solutions.split_rows,
    points=2,
    cases=splits,
    section="validation-split",
    returns=("training", "validation"),
    accept=acceptance.sound_split,
)


@split_rows.mistake
def overlapping_rows(m: int, fraction: float, seed: int) -> Split:
    """The validation rows are among the training rows too."""
    return np.arange(m), solutions.split_rows(m, fraction, seed)[1]


@split_rows.mistake
def missing_rows(m: int, fraction: float, seed: int) -> Split:
    """A row falls between the two parts."""
    training, validation = solutions.split_rows(m, fraction, seed)
    return training[1:], validation


@split_rows.mistake
def wrong_size(m: int, fraction: float, seed: int) -> Split:
    """The size of the validation part is cut down to a whole number, not rounded."""
    return solutions.split_rows(m, int(fraction * m) / m, seed)


@split_rows.mistake
def wrong_return_order(m: int, fraction: float, seed: int) -> Split:
    """The two parts have changed places."""
    return solutions.split_rows(m, 1 - fraction, seed)


@split_rows.mistake
def not_shuffled(m: int, fraction: float, seed: int) -> Split:
    """The rows are dealt in the order of the table."""
    return np.arange(round(fraction * m), m), np.arange(round(fraction * m))


@split_rows.mistake
def ignores_argument(m: int, fraction: float, seed: int) -> Split:
    """A fixed seed is used in place of the parameter."""
    return solutions.split_rows(m, fraction, 42)


def _errors(x: Vector, y: Vector, x_valid: Vector, y_valid: Vector, max_degree: int) -> Vector:
    fits = [polyval(x_valid, polyfit(x, y, degree)) for degree in range(1, max_degree + 1)]
    return np.sqrt(np.mean((np.array(fits) - y_valid) ** 2, axis=1))


def _clear_choice(rng: np.random.Generator, degree: int) -> Problem:
    """A noisy polynomial on which `degree` wins by so much that rounding cannot matter."""
    max_degree = int(rng.integers(max(degree, 3), 7))
    while True:
        theta = rng.choice([-1, 1], degree + 1) * rng.uniform(0.5, 2, degree + 1)
        x = (np.linspace(-2, 2, 9) + rng.uniform(-0.2, 0.2, 9)).round(1)
        # The validation rows lie to one side, so that scaling them by their own statistics shows.
        x_valid = rng.uniform(-1, 2.4, 6).round(1)
        y, y_valid = ((10 + rng.normal(polyval(at, theta), 0.5)).round(1) for at in (x, x_valid))
        errors = _errors(x, y, x_valid, y_valid, max_degree)
        if errors[degree - 1] < 0.8 * np.delete(errors, degree - 1).min():
            problem = {"x": x, "y": y, "x_valid": x_valid, "y_valid": y_valid}
            return problem | {"max_degree": max_degree}


def curves(rng: np.random.Generator) -> Drawn:
    # Two methods often choose the same degree by luck, so draw on until all are told apart.
    alike = list(combinations([solutions.choose_degree, *choose_degree.wrong], 2))
    for drawn, degree in enumerate(cycle([2, 1, 3, 4])):
        if drawn >= 8 and not alike:
            return
        problem = _clear_choice(rng, degree)
        still = [(f, g) for f, g in alike if f(*problem.values()) == g(*problem.values())]
        if drawn < 8 or still != alike:
            yield "general", problem
        alike = still


choose_degree: Exercise = Exercise(
    solutions.choose_degree, points=3, cases=curves, section="choosing-a-degree", forbids=()
)


@choose_degree.mistake
def scores_on_training_rows(x: Vector, y: Vector, xv: Vector, yv: Vector, max_degree: int) -> int:
    """You always choose the highest degree, as happens when a curve is scored on the rows that it
    was fitted to. Which rows should find θ, and which should measure the error?"""
    return solutions.choose_degree(x, y, x, y, max_degree)


@choose_degree.mistake
def position_not_degree(x: Vector, y: Vector, xv: Vector, yv: Vector, max_degree: int) -> int:
    """Your degree is always one too low. Positions in a list count from 0: which degree does the
    first error belong to?"""
    return solutions.choose_degree(x, y, xv, yv, max_degree) - 1


@choose_degree.mistake
def missing_top_power(x: Vector, y: Vector, xv: Vector, yv: Vector, max_degree: int) -> int:
    """You never try max_degree itself. Where does your range of degrees stop?"""
    return solutions.choose_degree(x, y, xv, yv, max_degree - 1)


@choose_degree.mistake
def one_degree_too_many(x: Vector, y: Vector, xv: Vector, yv: Vector, max_degree: int) -> int:
    """You also try a degree above max_degree. Where does your range of degrees stop?"""
    return solutions.choose_degree(x, y, xv, yv, max_degree + 1)


@choose_degree.mistake
def not_centered(x: Vector, y: Vector, xv: Vector, yv: Vector, max_degree: int) -> int:
    """The mean is taken off the validation rows only. Both sets need the very same scaling."""
    return solutions.choose_degree(x, y, xv - x.mean(), yv, max_degree)


@choose_degree.mistake
def picks_highest_error(x: Vector, y: Vector, xv: Vector, yv: Vector, max_degree: int) -> int:
    """You choose the degree with the highest validation error. Is a large RMSE good or bad?"""
    return int(np.argmax(_errors(x, y, xv, yv, max_degree))) + 1


@choose_degree.mistake
def returns_the_error(x: Vector, y: Vector, xv: Vector, yv: Vector, max_degree: int) -> float:
    """You return the lowest error. The task asks which degree reached it."""
    return _errors(x, y, xv, yv, max_degree).min()


@choose_degree.mistake
def stops_at_first_rise(x: Vector, y: Vector, xv: Vector, yv: Vector, max_degree: int) -> int:
    """You stop as soon as the validation error rises, but it can fall again at a higher degree."""
    return int(np.argmax(np.diff(_errors(x, y, xv, yv, max_degree), append=np.inf) > 0)) + 1


@choose_degree.mistake
def refits_statistics(x: Vector, y: Vector, xv: Vector, yv: Vector, max_degree: int) -> int:
    """You scale the validation rows by their own mean and spread, so the curve is read at the
    wrong places. Which statistics was θ learnt with?"""
    return solutions.choose_degree(z_scores(x), y, z_scores(xv), yv, max_degree)


@choose_degree.mistake
def ignores_intercept(x: Vector, y: Vector, xv: Vector, yv: Vector, max_degree: int) -> int:
    """Your curves are forced through the origin. Where is the column of ones?"""
    fits = [polyval(xv, polyfit(x, y, range(1, top + 1))) for top in range(1, max_degree + 1)]
    return int(np.argmin(np.linalg.norm(np.array(fits) - yv, axis=1))) + 1


def _linear(features: Matrix, prices: Vector, new_features: Matrix) -> Vector:
    """The least-squares predictions from these columns as they are."""
    X, X_new = (np.c_[np.ones(len(rows)), rows] for rows in (features, new_features))
    return X_new @ np.linalg.lstsq(X, prices)[0]


def towns(rng: np.random.Generator) -> Drawn:
    # The unseen houses lean large or small, so that scaling them by themselves shows.
    for lean in (0.6, -0.6, 0.3):
        town = Town.draw(rng)
        features, prices = town.sales(rng, 500)
        new_features, true_prices = town.sales(rng, 300, lean)
        arguments = {"features": features, "prices": prices, "new_features": new_features}
        plain_prices = _linear(features, prices, new_features)
        yield "general", arguments | {"true_prices": true_prices, "plain_prices": plain_prices}


predict_prices = Exercise(
    solutions.predict_prices,
    points=5,
    cases=towns,
    section="capstone",
    accept=acceptance.low_error,
    max_steps=300_000,
)


def _descend(features: Matrix, prices: Vector, new: Matrix, alpha: float, steps: int) -> Vector:
    X, X_new = (np.c_[np.ones(len(rows)), z_scores(rows, features)] for rows in (features, new))
    return X_new @ solutions.gradient_descent(X, prices, np.zeros(X.shape[1]), alpha, steps)[0]


@predict_prices.mistake
def no_new_features(features: Matrix, prices: Vector, new: Matrix) -> Vector:
    """The model has only the eight given columns."""
    return _linear(features, prices, new)


@predict_prices.mistake
def log_prices(features: Matrix, prices: Vector, new: Matrix) -> Vector:
    """The predictions are left as logarithms."""
    return _linear(features, np.log(prices), new)


@predict_prices.mistake
def scaled_prices(features: Matrix, prices: Vector, new: Matrix) -> Vector:
    """The predictions are left in standard deviations."""
    return _linear(features, z_scores(prices), new)


@predict_prices.mistake
def diverges(features: Matrix, prices: Vector, new: Matrix) -> Vector:
    """The learning rate is over its limit."""
    return _descend(features, prices, new, alpha=1, steps=200)


@predict_prices.mistake
def too_few_steps(features: Matrix, prices: Vector, new: Matrix) -> Vector:
    """Descent stops long before the minimum."""
    return _descend(features, prices, new, alpha=0.01, steps=100)


@predict_prices.mistake  # type: ignore[no-redef]
def refits_statistics(features: Matrix, prices: Vector, new: Matrix) -> Vector:  # noqa: F811
    """The new rows are scaled by their own statistics."""
    return _linear(z_scores(features), prices, z_scores(new))
