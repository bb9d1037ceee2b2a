"""Chapter 3: one parameter at a time."""

import numpy as np

from solutions.arrays import Matrix, Vector


def partial_derivative(X: Matrix, y: Vector, theta: Vector, j: int) -> float:
    """Return the partial derivative of J with respect to theta[j], as one number.

    X has shape (m, n + 1), y (m,) and theta (n + 1,). j is one of 0, 1, ..., n.
    """
    errors = X @ theta - y
    return np.sum(errors * X[:, j]) / len(y)


def numerical_derivative(X: Matrix, y: Vector, theta: Vector, j: int, epsilon: float) -> float:
    """Return the rise of J when theta[j] grows by epsilon, divided by epsilon.

    X has shape (m, n + 1), y (m,) and theta (n + 1,). Leave theta itself unchanged.
    """
    nudged = np.array(theta, dtype=float)
    nudged[j] += epsilon
    before = np.mean((X @ theta - y) ** 2) / 2
    after = np.mean((X @ nudged - y) ** 2) / 2
    return (after - before) / epsilon


def step_line(
    x: Vector, y: Vector, theta0: float, theta1: float, alpha: float
) -> tuple[float, float]:
    """Return (theta0, theta1) after one simultaneous update of a line.

    The line is theta0 + theta1 * x. x and y have shape (m,).
    """
    errors = theta0 + theta1 * x - y
    return theta0 - alpha * np.mean(errors), theta1 - alpha * np.mean(errors * x)


def step_per_parameter(X: Matrix, y: Vector, theta: Vector, alpha: float) -> Vector:
    """Return a new theta after one simultaneous update of every parameter.

    X has shape (m, n + 1), y (m,) and theta (n + 1,). Leave theta itself unchanged.
    """
    errors = X @ theta - y
    updated = np.zeros(len(theta))
    for j in range(len(theta)):
        updated[j] = theta[j] - alpha * np.mean(errors * X[:, j])
    return updated
