"""Chapter 5: gradient descent."""

import numpy as np

from solutions.arrays import Matrix, Vector


def gradient_descent(
    X: Matrix, y: Vector, theta: Vector, alpha: float, iterations: int
) -> tuple[Vector, Vector]:
    """Return (theta, costs) after the given number of steps from the given theta.

    X has shape (m, n + 1), y (m,) and theta (n + 1,). costs holds iterations + 1
    values of J: the starting cost, then the cost after each step. Leave the theta
    passed in unchanged.
    """
    errors = X @ theta - y
    costs = [np.mean(errors**2) / 2]
    for _ in range(iterations):
        theta = theta - alpha * (X.T @ errors) / len(y)
        errors = X @ theta - y
        costs.append(np.mean(errors**2) / 2)
    return theta, np.array(costs)


def has_converged(costs: Vector, tolerance: float = 1e-3) -> bool:
    """Return whether the cost's last decrease is at least 0 and below tolerance.

    costs is an array, oldest first. With fewer than two costs, return False.
    """
    if len(costs) < 2:
        return False
    decrease = costs[-2] - costs[-1]
    return bool(0 <= decrease < tolerance)


def normal_equation(X: Matrix, y: Vector) -> Vector:
    """Return the theta with the lowest cost, with shape (n + 1,).

    X has shape (m, n + 1) and full column rank. y has shape (m,).
    """
    X = np.asarray(X, dtype=float)
    return np.linalg.solve(X.T @ X, X.T @ y)
