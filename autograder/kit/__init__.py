"""All that students receive: `check`, the data, and helpers for the figures."""

from autograder.kit import notebook  # Importing it gives Jupyter the `%%needs` magic.
from autograder.kit.checking import check
from autograder.kit.datasets import columns, load_ames, load_cars
from autograder.kit.helpers import design_matrix, fit, z_scores

__all__ = [
    "check",
    "columns",
    "design_matrix",
    "fit",
    "load_ames",
    "load_cars",
    "notebook",
    "z_scores",
]
