"""Chapter 1: the hypothesis."""

import numpy as np

from solutions.arrays import Matrix, Vector


def house_price(area: float, floors: float, age: float, theta: Vector) -> float:
    """Return the predicted price of one house.

    theta has shape (4,): the intercept, then one each for area, floors and age.
    """
    return theta[0] + theta[1] * area + theta[2] * floors + theta[3] * age


def price_gap(first: Vector, second: Vector, theta: Vector) -> float:
    """Return the predicted price of the second house minus that of the first.

    first and second have shape (n,): raw features, with no leading 1.
    theta has shape (n + 1,).
    """
    return (second - first) @ theta[1:]


def add_intercept(features: Matrix) -> Matrix:
    """Return the design matrix X: a column of ones, then the features.

    features has shape (m, n) and X has shape (m, n + 1).
    """
    ones = np.ones(len(features))
    return np.column_stack([ones, features])


def predict(X: Matrix, theta: Vector) -> Vector:
    """Return the prediction for each row of X, with shape (m,).

    X has shape (m, n + 1) and already holds its column of ones.
    theta has shape (n + 1,).
    """
    return X @ theta
