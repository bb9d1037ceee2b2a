"""What chapters 4 to 6 say in prose, computed afresh."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import solutions as ref
from autograder.kit import columns, fit, load_ames
from tests.book.pages import says

HOUSES = load_ames()
PRICES = HOUSES["price"]
FEATURES = columns(HOUSES, "living_area", "floors", "age")
X_RAW = ref.add_intercept(FEATURES)
X_AREA = ref.add_intercept(HOUSES["living_area"] / 1000)
X_SMALL, Y_SMALL = ref.add_intercept(np.array([1, 2, 3])), np.array([140, 210, 340])
LINE = np.array([80, 70])


def listed(values, digits=2):
    return ", ".join(f"{round(float(value), digits):g}" for value in values)


def curvatures(X):
    return np.linalg.eigvalsh(X.T @ X / len(X))


def kappa(features):
    return ref.condition_number(ref.add_intercept(features))


def gaps(features, steps):
    """Return the share of the gap left after each step of chapter 6's race."""
    X = ref.add_intercept(features)
    path = fit(X, PRICES, 1 / curvatures(X)[-1], steps).path
    distances = np.linalg.norm(path - ref.normal_equation(X, PRICES), axis=1)
    return distances / distances[0]


def first_stop(unit, alpha):
    """Return the step at which the 10⁻³ test stops descent on area, and the RMSE in dollars."""
    costs = fit(X_AREA, PRICES / unit, alpha, 1500).costs
    step = next(t for t in range(1501) if ref.has_converged(costs[: t + 1]))
    return step, np.sqrt(2 * costs[step]) * unit


def test_stacked_rules_give_chapter_threes_step():
    step = ref.vectorized_step(X_SMALL, Y_SMALL, LINE, 0.1)
    assert_allclose(step, ref.step_per_parameter(X_SMALL, Y_SMALL, LINE, 0.1))
    first, second = ref.gradient(X_SMALL, Y_SMALL, LINE)
    says(4, f"return {first:g} and {second:g}", rf"{step[0]:g} \\ {step[1]:g}")


def test_first_steps_from_zero_shorten_and_favour_the_slope():
    moves = np.diff(fit(X_SMALL, Y_SMALL, 0.1, 3).path, axis=0)
    assert (moves > 0).all()
    assert (np.diff(moves, axis=0) < 0).all()
    assert (moves[:, 1] > 2 * moves[:, 0]).all()


def test_column_of_prices_gives_a_false_cost_that_prefers_a_flat_line():
    def false_cost(predictions):
        return np.mean((predictions - Y_SMALL[:, np.newaxis]) ** 2) / 2

    says(4, f"square, {false_cost(X_SMALL @ LINE):,.0f}", f"about {false_cost(Y_SMALL):,.0f}")
    says(4, f"over {len(PRICES) ** 2 // 10**6} million")
    lines = [(a, b) for a in range(0, 301, 10) for b in range(-50, 151, 10)]
    assert min(lines, key=lambda line: false_cost(X_SMALL @ line)) == (Y_SMALL.mean(), 0)


def test_two_candidates_have_the_costs_worked_by_hand():
    candidates = np.array([LINE, (30, 100)])
    for line, cost in zip(candidates, ref.many_costs(X_SMALL, Y_SMALL, candidates), strict=True):
        misses = ref.residuals(X_SMALL, Y_SMALL, line)
        squares = ", ".join(f"{miss**2:,.0f}" for miss in misses)
        says(4, f"| ({listed(line)}) | {listed(misses)} | {squares} | {cost:g} |")


@pytest.mark.parametrize("steps", [0, 1, 2])
def test_each_row_of_the_descent_table_is_right(steps):
    theta, costs = ref.gradient_descent(X_SMALL, Y_SMALL, LINE, 0.1, steps)
    misses, slopes = ref.residuals(X_SMALL, Y_SMALL, theta), ref.gradient(X_SMALL, Y_SMALL, theta)
    row = f"({listed(theta)}) | {listed(misses)} | {listed(costs[-1:], 1)} | ({listed(slopes)})"
    says(5, f"| {steps} | {row} |")


def test_descent_on_area_looks_finished_long_before_it_is():
    run = fit(X_AREA, PRICES / 1000, 0.1, 1000)
    assert (np.diff(run.costs) < 0).all()
    assert run.costs[10] - run.costs[-1] < 0.01 * run.costs[0]
    says(5, f"slope is {run.path[10, 1]:.0f} dollars", f"ends at {run.theta[1]:.0f}")
    assert_allclose(run.theta.round(1), ref.normal_equation(X_AREA, PRICES / 1000).round(1))


def test_stopping_test_depends_on_the_units_of_the_prices():
    lowest = ref.rmse(X_AREA, PRICES, ref.normal_equation(X_AREA, PRICES))
    dollars, thousands, millions = (first_stop(unit, 0.1) for unit in (1, 1e3, 1e6))
    assert round(thousands[1] - lowest) == 1
    says(5, f"after {thousands[0]} steps", f"for {dollars[0]:,} steps", f"after {millions[0]},")
    says(5, f"some {round(millions[1] - lowest, -3):,.0f} dollars too high")


def test_stopping_test_is_met_by_a_tiny_alpha_far_from_the_minimum():
    step, error = first_stop(1e3, 1e-9)
    assert step == 1
    assert error == pytest.approx(ref.rmse(X_AREA, PRICES, np.zeros(2)))


def test_stopping_test_read_to_the_letter_accepts_a_rise():
    costs = fit(X_AREA, PRICES / 1000, 1.0, 50).costs
    assert costs[0] - costs[1] < 0
    assert not any(ref.has_converged(costs[:t]) for t in range(52))


def test_normal_equation_of_the_three_houses_is_as_printed():
    (a, b), (c, d) = X_SMALL.T @ X_SMALL
    first, second = X_SMALL.T @ Y_SMALL
    says(5, rf"{a:g} & {b:g} \\ {c:g} & {d:g}", rf"{first:g} \\ {second:,g}")
    says(5, f"= ({listed(ref.normal_equation(X_SMALL, Y_SMALL))})$")
    says(5, f"fills {100_001**2 * np.dtype(float).itemsize / 1e9:.0f} GB")


def test_redundant_column_leaves_many_best_parameters():
    X = ref.add_intercept(columns(HOUSES, "age", "year_built", "year_sold"))
    assert np.linalg.matrix_rank(X) == X.shape[1] - 1
    best = np.append(ref.normal_equation(X[:, :3], PRICES), 0)
    other = best + 10_000 * np.array([0, 1, 1, -1])
    assert_allclose(X @ other, X @ best)
    assert_allclose(X @ other, X @ np.linalg.lstsq(X, PRICES)[0])


def test_descent_on_a_level_floor_ends_where_its_start_decides():
    X = X_SMALL[:, [0, 1, 1]]
    one, other = (fit(X, Y_SMALL, 0.1, 3000, start).theta for start in ([0, 0, 0], [0, 50, 0]))
    assert_allclose([one, other], [[30, 50, 50], [30, 75, 25]])


def test_descent_on_raw_features_explodes_or_stalls():
    exploding = fit(X_RAW, PRICES, 0.1, 4).costs
    assert (exploding[1:] / exploding[:-1] > 1e10).all()
    assert 7e-7 < ref.largest_stable_alpha(X_RAW) < 1e-6

    theta, costs = ref.gradient_descent(X_RAW, PRICES, np.zeros(4), 7e-7, 10_000)
    best = ref.normal_equation(X_RAW, PRICES)
    excess = ref.rmse(X_RAW, PRICES, theta) - ref.rmse(X_RAW, PRICES, best)
    assert (np.diff(costs) < 0).all()
    says(5, f"{round(excess, -2):,.0f} dollars too high", f"should be {best[0]:,.0f} dollars")
    says(5, f"has reached {theta[0]:.0f}.")
    assert fit(X_RAW, PRICES, 0.1, 5, theta).costs[-1] > costs[0]


def test_two_houses_shrink_each_gap_by_its_own_factor():
    X, y, best = ref.add_intercept(np.array([-10, 10])), np.array([190, 170]), np.array([180, -1])
    assert ref.cost(X, y, best + np.array([3, 2])) == (1 * 3**2 + 100 * 2**2) / 2
    for alpha in (1, 0.03, 0.01):
        first, second = ref.vectorized_step(X, y, best + 1, alpha) - best
        says(6, f"| {alpha} | {first:g} | {second:g} |")
    left = 1 - fit(X, y, 0.01, 1000).path[:, 0] / best[0]
    says(6, f"takes {np.argmax(left <= 0.001)} steps")
    assert_allclose(ref.vectorized_step(X / [1, 10], y, np.zeros(2), 1), [180, -10])
    assert_allclose(curvatures(ref.add_intercept(np.array([10, 30]))), [1 / 5, 500], rtol=0.01)


def test_bowl_of_age_is_roundest_at_its_standard_deviation():
    age = HOUSES["age"]
    centred = age - age.mean()
    says(6, f"about {round(kappa(age), -2):,.0f} down to {kappa(centred):.0f}")
    says(6, f"s = {age.std():.1f}$")
    assert kappa(centred / age.std()) == pytest.approx(1)
    assert max(kappa(centred / 15), kappa(centred / 70)) < 6 < kappa(centred / 137)


def test_four_houses_scale_as_worked_by_hand():
    table = np.array([[1000, 50], [1000, 10], [1000, 50], [3000, 10]])
    for (area, age), (first, second) in zip(table, ref.mean_normalize(table)[0], strict=True):
        says(6, f"| {area:,} | {age} | {first:g} | {second:g} |")
    assert_allclose(ref.standardize(table)[0][:, 1], [1, -1, 1, -1])


def test_mean_normalization_stays_within_one_but_not_within_a_half():
    scaled = ref.mean_normalize(FEATURES)[0]
    assert (scaled.max(axis=0) > 0.5).all()
    assert_allclose(np.ptp(scaled, axis=0), 1)
    says(6, f"reaches {scaled.max():.2f}", f"mansion of {FEATURES[:, 0].max():,.0f}")
    assert round(10 * np.mean(np.abs(scaled[:, 0]) < 0.15)) == 9
    lone_giant = np.append(np.zeros(999), 1e9)[:, np.newaxis]
    assert 0.99 < ref.mean_normalize(lone_giant)[0].max() < 1


@pytest.mark.parametrize(
    ("scale", "sentence"),
    [
        (ref.standardize, "finishes in {} steps, where the rule allowed {:.0f}."),
        (ref.mean_normalize, "takes {:,} against a predicted {:,.0f}."),
    ],
)
def test_condition_number_predicts_the_steps_on_scaled_features(scale, sentence):
    scaled = scale(FEATURES)[0]
    steps, predicted = np.argmax(gaps(scaled, 2000) <= 0.001), np.log(1000) * kappa(scaled)
    assert 0.6 * predicted < steps <= predicted
    says(6, sentence.format(steps, predicted))


def test_condition_number_predicts_how_little_the_raw_run_achieves():
    raw, left = kappa(FEATURES), gaps(FEATURES, 100_000)[-1]
    assert left == pytest.approx((1 - 1 / raw) ** 100_000, abs=1e-4)
    says(6, f"{left:.2%} of the gap", f"about {round(np.log(1000) * raw / 1e6, -1):.0f} million")
    normalized, standardized = (
        kappa(f(FEATURES)[0]) for f in (ref.mean_normalize, ref.standardize)
    )
    says(6, f"from {raw / 1e6:.0f} million to {normalized:.0f} and to {standardized:.1f}")


def test_only_the_raw_run_starts_along_the_flattest_direction():
    def flat_share(X):
        best = ref.normal_equation(X, PRICES)
        return abs(np.linalg.eigh(X.T @ X).eigenvectors[:, 0] @ best) / np.linalg.norm(best)

    assert flat_share(X_RAW) > 0.99
    assert round(flat_share(ref.add_intercept(ref.standardize(FEATURES)[0])), 1) == 1 / 5


def test_new_houses_need_the_training_statistics():
    scaled, mu, sigma = ref.standardize(FEATURES)
    theta = fit(ref.add_intercept(scaled), PRICES, 0.6, 100).theta
    new = np.array([[2400, 2, 10], [2600, 2, 5], [3000, 2.5, 15]])
    right = ref.predict_raw(new, theta, mu, sigma)
    assert (ref.add_intercept(new) @ theta > 1e8).all()
    assert (right - ref.add_intercept(ref.standardize(new)[0]) @ theta > 100_000).all()
    says(6, f"about {right.min().round(-3):,.0f} to {right.max().round(-3):,.0f} dollars")
    says(6, f"is {new[0, 0] - mu[0]:.0f} square feet above")
    assert_allclose(ref.add_intercept(ref.standardize(new[:1])[0]) @ theta, PRICES.mean())


def test_unscaled_parameters_match_the_exact_fit_to_the_cent():
    scaled, mu, sigma = ref.standardize(FEATURES)
    theta = fit(ref.add_intercept(scaled), PRICES, 0.6, 100).theta
    raw = ref.unscale_theta(theta, mu, sigma)
    assert_allclose(raw, ref.normal_equation(X_RAW, PRICES), atol=0.001, rtol=0)
    says(6, f"{raw[0]:,.0f} + {raw[1]:.1f}", f"- {-raw[2]:,.0f}", f"- {-raw[3]:.0f}")
    says(6, f"at {theta[0]:,.0f} dollars", f"{sigma[0]:.0f} square feet, adds {theta[1]:,.0f}")
    says(6, f"age by {-theta[3]:,.0f}", f"floors by only {-theta[2]:,.0f}")


def test_model_of_area_alone_unscales_as_worked_by_hand():
    model = np.array([180_000, 55_000]), np.array([1500]), np.array([500])
    intercept, slope = ref.unscale_theta(*model)
    (price,) = ref.predict_raw(np.array([[2500]]), *model)
    says(6, f"get {intercept:,.0f} and {slope:.0f}", f"= {price:,.0f}$ dollars")


def test_standardizing_does_not_help_two_columns_that_say_the_same():
    area = HOUSES["living_area"]
    pair = ref.standardize(np.column_stack([area, np.round(area * 0.3048**2)]))[0]
    assert kappa(pair) > 100_000
    assert gaps(pair, 100_000)[-1] > 0.001
