"""The two tables that the book works on. `data/CREDITS.md` says where they come from."""

import csv
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Table = dict[str, NDArray[Any]]


def load_ames() -> Table:
    """Return 2,930 house sales in Ames, Iowa: an array of floats for each column.

    The columns are living_area and lot_area (square feet), floors, age (years, at the sale),
    bedrooms, full_baths, half_baths, garage_cars, year_built, year_sold and price (dollars).
    """
    houses = {name: column.copy() for name, column in _read("ames.csv").items()}
    houses["age"] = houses["year_sold"] - houses["year_built"]
    return houses


def load_cars() -> Table:
    """Return 392 cars of 1970 to 1982: an array of floats for each column.

    The columns are mpg, cylinders, displacement (cubic inches), horsepower, weight (pounds),
    acceleration (seconds to 60 mph), year (two digits) and origin (1 America, 2 Europe, 3 Japan).
    """
    return {name: column.copy() for name, column in _read("auto_mpg.csv").items()}


def columns(table: Table, *names: str) -> NDArray[Any]:
    """Return the named columns side by side, with shape (m, n)."""
    return np.stack([table[name] for name in names], axis=1)


@cache
def _read(file: str) -> Table:
    text = (Path(__file__).parent / "data" / file).read_text("utf-8")
    by_column = zip(*csv.reader(text.splitlines()), strict=True)
    return {name: np.array(cells, dtype=float) for name, *cells in by_column if name != "name"}
