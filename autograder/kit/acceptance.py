"""Tests for the exercises that have many right answers.

Each takes the cases and the values that an answer returned on them, and gives the share of the
points earned and, where that is less than 1, a `Finding` that says why.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from autograder.kit.spec import Case
from autograder.kit.values import Array, Plain, as_array, as_parts
from autograder.kit.verdict import Finding

Result = tuple[float, Finding | None]

# With this many rows, a random choice is never evenly spaced and two choices never coincide.
MANY_ROWS = 100

# Full marks go to an error that is this far along the way from the plain model's to the good one's.
NEAR_GOOD = 2 / 3
# What the plain model earns, and the multiple of its error at which nothing is left.
PLAIN_SHARE, CLEARLY_WORSE = 0.5, 1.2


def sound_split(cases: Sequence[Case], values: Sequence[Plain]) -> Result:
    """Accept any random, repeatable way of dealing the rows into parts of the right sizes."""
    splits = []
    for case, value in zip(cases, values, strict=True):
        parts = [as_array(part) for part in as_parts(value) or ()]
        rows = [p for p in parts if p is not None and p.ndim == 1 and _are_whole(p)]
        if not len(parts) == len(rows) == 2:
            return 0, Finding(
                "returns-none" if value is None else None,
                "Return two flat arrays of row numbers, as integers: training, then validation.",
            )
        if finding := _faulty_split(case, *rows):
            return 0, finding
        if case.arguments["m"] >= MANY_ROWS:
            splits.append((case.args, np.sort(rows[1])))
    finding = _faulty_shuffle(splits)
    return float(finding is None), finding


def _are_whole(rows: Array) -> bool:
    return rows.dtype != bool and bool((rows == rows.round()).all())


def _faulty_split(case: Case, training: Array, validation: Array) -> Finding | None:
    m, fraction, _ = case.args
    wanted, dealt = round(fraction * m), np.concatenate([training, validation])
    numbers, counts = np.unique(dealt, return_counts=True)
    call = f"With m = {m} and fraction = {fraction},"
    if (counts > 1).any():
        return Finding(
            "overlapping-rows",
            f"{call} row {numbers[counts > 1][0]:g} is dealt more than once. "
            "Each row belongs to one part, once: can your draws repeat, or your parts overlap?",
        )
    if (absent := np.setdiff1d(np.arange(m), dealt)).size:
        return Finding(
            "missing-rows",
            f"{call} row {absent[0]} is in neither part. Every row from 0 to m - 1 needs a place.",
        )
    if len(dealt) > m:
        return Finding(None, f"{call} you deal {len(dealt)} rows. They run from 0 to m - 1.")
    if len(validation) == wanted:
        return None
    sizes = f"{call} your second part has {len(validation)} rows; expected {wanted}."
    if len(training) == wanted:
        advice = "Your parts have changed places: validation comes second, and gets the fraction."
        return Finding("wrong-return-order", f"{sizes} {advice}")
    return Finding("wrong-size", f"{sizes} Its size is fraction * m, to the nearest whole number.")


def _faulty_shuffle(splits: list[tuple[tuple[float, ...], Array]]) -> Finding | None:
    if all(len(np.unique(np.diff(rows))) == 1 for _, rows in splits):
        return Finding(
            "not-shuffled",
            "Your validation rows follow the order of the table. If it is sorted, by date for "
            "instance, they will not resemble the training rows. Where does chance come in?",
        )
    for (args, rows), (other_args, other_rows) in combinations(splits, 2):
        alike = np.array_equal(rows, other_rows)
        if args == other_args and not alike:
            return Finding(
                "unseeded",
                f"Two calls with seed = {args[2]} gave different splits. "
                "Does the seed reach the generator that makes your random choices?",
            )
        if args != other_args and alike:
            return Finding(
                "ignores-argument",
                "Different seeds give you the same split. Is the parameter seed ever used?",
            )
    return None


@dataclass(frozen=True)
class _Trial:
    """One town. `known` holds the training prices; the rest are prices for its unseen houses."""

    known: Array
    true: Array
    plain: Array
    good: Array
    yours: Array


def low_error(cases: Sequence[Case], values: Sequence[Plain]) -> Result:
    """Mark predictions by their RMSE, against a plain model's and the reference's."""
    trials = []
    for case, value in zip(cases, values, strict=True):
        yours, true = as_array(value), case.facts["true_prices"]
        if yours is None or yours.shape != true.shape:
            return 0, _wrong_form(value, len(true))
        plain, good = case.facts["plain_prices"], np.asarray(case.expected)
        trials.append(_Trial(case.arguments["prices"], true, plain, good, yours.astype(float)))
    if not all(np.isfinite(trial.yours).all() for trial in trials):
        return 0, Finding(
            None,
            "Some of your predictions are nan or inf. Print the cost as descent runs. If it "
            "grows, α is over its limit. If it starts as nan, look for the root of a negative "
            "number, the logarithm of 0, or a division by 0.",
            "reading-the-curve",
        )
    with np.errstate(all="ignore"):
        error, good_error = _error(trials, lambda t: t.yours), _error(trials, lambda t: t.good)
        target = 1 - NEAR_GOOD * (1 - good_error)
        share = round(float(np.interp(error, [target, 1, CLEARLY_WORSE], [1, PLAIN_SHARE, 0])), 2)
        if share == 1:
            return 1, None
        cause = _cause(trials, error)
    times = f"{error:.3f}" if error < 100 else "over 100"
    seen = (
        f"On unseen houses your RMSE is {times} times the plain model's. "
        f"The good model reaches {good_error:.3f}, and full marks need {target:.3f} or less."
    )
    return share, Finding(cause.kind, f"{seen}\n{cause.text}", cause.section)


def _wrong_form(value: Plain, k: int) -> Finding:
    array, wanted = as_array(value), f"one price for each row of new_features, with shape ({k},)"
    if array is None:
        return Finding("returns-none" if value is None else None, f"Return {wanted}.")
    kind = "returns-2d" if array.shape in [(k, 1), (1, k)] else None
    return Finding(kind, f"Your result has shape {array.shape}. Return {wanted}.")


def _error(trials: list[_Trial], prices: Callable[[_Trial], Array]) -> float:
    """The RMSE of these prices as a multiple of the plain model's, averaged over the towns."""
    norm = np.linalg.norm
    return float(np.mean([norm(prices(t) - t.true) / norm(t.plain - t.true) for t in trials]))


# Ways back to dollars. If one of them turns useless predictions into fair ones, it was left out.
_WAYS_BACK: list[tuple[str, str, Callable[[_Trial], Array]]] = [
    ("log-prices", "logarithms of prices", lambda t: np.exp(t.yours)),
    ("log-prices", "logarithms of prices", lambda t: 10**t.yours),
    ("scaled-prices", "prices in thousands", lambda t: t.yours * 1000),
    ("scaled-prices", "standardized prices", lambda t: t.yours * t.known.std() + t.known.mean()),
    ("scaled-prices", "normalized prices", lambda t: t.yours * np.ptp(t.known) + t.known.mean()),
]


def _cause(trials: list[_Trial], error: float) -> Finding:
    """Say why the error is high, naming a mistake only where the predictions prove it."""
    for kind, unit, way_back in _WAYS_BACK:
        if _error(trials, way_back) < 2:
            advice = "Whatever you did to the prices for training has to be undone at the end."
            return Finding(kind, f"Your predictions are {unit}, not dollars. {advice}")
    for finding, sign in _SIGNS:
        if all(sign(trial) for trial in trials):
            return finding
    if error > CLEARLY_WORSE:
        return Finding(
            None,
            "Check that every column is scaled, that the cost falls and levels off, and that new "
            "rows pass through the same steps as the training rows, with the same statistics.",
        )
    return Finding(
        None, "Check that descent has settled, then try more features on your validation split."
    )


def _tracks_prices(t: _Trial) -> bool:
    return bool(np.corrcoef(t.yours, t.true)[0, 1] > 0.8)


def _is_plain(t: _Trial) -> bool:
    return bool(np.linalg.norm(t.yours - t.plain) < 0.05 * np.linalg.norm(t.true - t.plain))


def _has_exploded(t: _Trial) -> bool:
    # Unscaled rows give absurd prices too, but not this absurd, unless through exp: never negative.
    return bool(t.yours.min() < -1e30)


def _lacks_intercept(t: _Trial) -> bool:
    return _error([t], lambda t: t.yours + t.known.mean()) < CLEARLY_WORSE


def _keeps_training_mean(t: _Trial) -> bool:
    # Columns that are centred on the new rows add nothing to the mean prediction.
    drifts = [t.yours.mean() / t.known.mean() - 1, np.log(t.yours).mean() - np.log(t.known).mean()]
    lively = _tracks_prices(t) and t.yours.std() > t.true.std() / 2
    return lively and bool((np.abs(drifts) < 1e-3).any())


def _falls_short(t: _Trial) -> bool:
    level, spread = t.yours.mean() / t.true.mean(), t.yours.std() / t.true.std()
    # If one factor would put every price right, the fault is that factor and not the descent.
    uneven = _error([t], lambda t: t.yours / level) > 1.05
    return _tracks_prices(t) and uneven and 0.02 < level < 0.9 and spread < 1.1


_SIGNS: list[tuple[Finding, Callable[[_Trial], bool]]] = [
    (
        Finding(
            "no-new-features",
            "Your pipeline works, and its predictions are the plain model's own. To do better it "
            "needs features that can bend, or that let one column's effect depend on another.",
            "interactions",
        ),
        _is_plain,
    ),
    (
        Finding(
            "diverges",
            "Your predictions are astronomically large: descent has diverged. Every new feature "
            "changes the limit on α. Is yours under it, and does each step go downhill?",
            "stability-limit",
        ),
        _has_exploded,
    ),
    (
        Finding(
            "ignores-intercept",
            "Your predictions are all too low by the mean price. What supplies the intercept, "
            "and does it survive your scaling?",
            "column-of-ones",
        ),
        _lacks_intercept,
    ),
    (
        Finding(
            "refits-statistics",
            "Whether the new houses are large or small, your mean prediction is the mean training "
            "price. That happens when new rows are scaled by their own statistics.",
            "training-statistics",
        ),
        _keeps_training_mean,
    ),
    (
        Finding(
            "too-few-steps",
            "Your predictions rise and fall with the prices, but have come only part of the way "
            "up from zero. Is the cost still falling when descent stops?",
            "reading-the-curve",
        ),
        _falls_short,
    ),
]
