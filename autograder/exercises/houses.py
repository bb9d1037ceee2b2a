"""Made-up houses for the capstone. Every real price ships with the book, so none can be hidden.

They follow the trends of the real sales, so that a feature which helps there helps here.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from autograder.kit import columns, fit, load_ames, z_scores
from solutions.arrays import Matrix, Vector

FEATURES = (
    "living_area",
    "floors",
    "age",
    "bedrooms",
    "full_baths",
    "half_baths",
    "lot_area",
    "garage_cars",
)
AREA, AGE, FULL_BATHS, HALF_BATHS, LOT = 0, 2, 4, 5, 6
# Real prices scatter far more, but then luck would outweigh the choice of features.
NOISE = 0.04


@dataclass(frozen=True)
class Town:
    """A market: `theta` turns a house's terms into the logarithm of its price."""

    theta: Vector

    @staticmethod
    def draw(rng: np.random.Generator) -> "Town":
        """Ames with its own price level and tastes, so that real prices are no guide."""
        theta = _ames_theta() * rng.uniform(0.9, 1.1, len(_ames_theta()))
        theta[0] = _ames_theta()[0] + rng.choice([-1, 1]) * rng.uniform(0.2, 0.5)
        return Town(theta)

    def sales(self, rng: np.random.Generator, m: int, lean: float = 0) -> tuple[Matrix, Vector]:
        """Return m houses and their prices. A positive `lean` favours large houses."""
        real = _ordinary()[0]
        weights = 1 + lean * np.sign(real[:, AREA] - np.median(real[:, AREA]))
        features = rng.choice(real, m, p=weights / weights.sum())
        for j in (AREA, AGE, LOT):
            features[:, j] = np.round(features[:, j] * rng.uniform(0.95, 1.05, m))
        # With only two values in a column, adding its square would make X singular.
        for j, rare in [(FULL_BATHS, 3), (HALF_BATHS, 2)]:
            features[rng.choice(m, m // 25, replace=False), j] = rare
        prices = np.exp(_terms(features) @ self.theta + rng.normal(0, NOISE, m))
        return features, prices.round(-2)


@cache
def _ordinary() -> tuple[Matrix, Vector]:
    """The real sales without the freaks, any one of which could decide a student's mark."""
    houses = load_ames()
    features = columns(houses, *FEATURES)
    low, high = np.quantile(features, [0.01, 0.98], axis=0)
    usual = ((low <= features) & (features <= high)).all(axis=1)
    return features[usual], houses["price"][usual]


@cache
def _ames_theta() -> Vector:
    features, prices = _ordinary()
    return fit(_terms(features), np.log(prices)).theta


def _terms(features: Matrix) -> Matrix:
    def bend(rows: Matrix) -> Matrix:
        bent = rows.copy()
        bent[:, [AGE, LOT]] **= 0.5
        return bent

    return np.c_[np.ones(len(features)), z_scores(bend(features), like=bend(_ordinary()[0]))]
