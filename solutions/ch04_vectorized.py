"""Chapter 4: the vectorized form."""

import numpy as np

from solutions.arrays import Matrix, Vector


def gradient(X: Matrix, y: Vector, theta: Vector) -> Vector:
    """Return the n + 1 partial derivatives of the cost at theta, without a loop.

    X has shape (m, n + 1), y (m,) and theta (n + 1,).
    The result has the shape of theta.
    """
    errors = X @ theta - y
    return X.T @ errors / len(y)


def vectorized_step(X: Matrix, y: Vector, theta: Vector, alpha: float) -> Vector:
    """Return a new theta after one step of gradient descent, without a loop.

    X has shape (m, n + 1), y (m,) and theta (n + 1,). Leave theta itself unchanged.
    """
    errors = X @ theta - y
    return theta - alpha * (X.T @ errors) / len(y)


def many_costs(X: Matrix, y: Vector, thetas: Matrix) -> Vector:
    """Return the cost J of each row of thetas, with shape (k,), without a loop.

    X has shape (m, n + 1) and y (m,).
    thetas has shape (k, n + 1): one candidate in each row.
    """
    errors = thetas @ X.T - y
    return np.mean(errors**2, axis=1) / 2
