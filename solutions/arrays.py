"""Names for the shapes that the answers take and return."""

from typing import Any

from numpy.typing import NDArray

Vector = NDArray[Any]
Matrix = NDArray[Any]
