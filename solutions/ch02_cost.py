"""Chapter 2: the cost."""

import numpy as np

from solutions.arrays import Matrix, Vector


def residuals(X: Matrix, y: Vector, theta: Vector) -> Vector:
    """Return each example's prediction minus its target, with shape (m,).

    X has shape (m, n + 1), y (m,) and theta (n + 1,).
    """
    return X @ theta - y


def cost(X: Matrix, y: Vector, theta: Vector) -> float:
    """Return J(theta): half the mean of the squared residuals, as one number.

    X has shape (m, n + 1), y (m,) and theta (n + 1,).
    """
    errors = X @ theta - y
    return np.sum(errors**2) / (2 * len(y))


def summed_cost(X: Matrix, y: Vector, theta: Vector) -> float:
    """Return half the sum of the squared residuals, as one number.

    X has shape (m, n + 1), y (m,) and theta (n + 1,).
    """
    errors = X @ theta - y
    return np.sum(errors**2) / 2


def rmse(X: Matrix, y: Vector, theta: Vector) -> float:
    """Return the root mean squared error: one number, in the units of y.

    X has shape (m, n + 1), y (m,) and theta (n + 1,).
    """
    errors = X @ theta - y
    return np.sqrt(np.mean(errors**2))
