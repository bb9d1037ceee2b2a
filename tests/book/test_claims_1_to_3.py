"""What chapters 1 to 3 say in prose, computed afresh."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import solutions as ref
from autograder.kit import columns, load_ames
from tests.book.pages import run, says

HOUSES = load_ames()
PRICES = HOUSES["price"]
FEATURES = columns(HOUSES, "living_area", "floors", "age")
AREAS, FLOORS, AGES = FEATURES.T
X_AMES, X_AREA = ref.add_intercept(FEATURES), ref.add_intercept(AREAS)
FITTED = ref.normal_equation(X_AMES, PRICES)
RULE_OF_THUMB = np.array([15_000, 110])

ABC = np.array([[1000, 1, 40], [1500, 2, 10], [2000, 2, 30]])
ROUND = np.array([90_000, 110, -30_000, -1_000])

X_SMALL, Y_SMALL = ref.add_intercept([[1, 1], [2, 2], [3, 1.5]]), np.array([140, 210, 340])
X_LINE, LINE, START = X_SMALL[:, :2], np.array([80, 70]), np.array([80, 70, 0])


def hundreds(amount):
    return f"{round(amount, -2):,.0f}"


def listed(values):
    return ", ".join(f"{value:g}" for value in values)


def line_cost(*theta):
    return ref.cost(X_LINE, Y_SMALL, np.array(theta))


def line_residuals(*theta):
    return ref.residuals(X_LINE, Y_SMALL, np.array(theta))


class TestHypothesis:
    def test_the_rule_of_thumb_underprices_new_houses_and_overprices_old_ones(self):
        misses = ref.residuals(X_AREA, PRICES, RULE_OF_THUMB)
        says(
            1,
            f"the {len(PRICES):,} house sales",
            f"Between {HOUSES['year_sold'].min():.0f} and {HOUSES['year_sold'].max():.0f}",
            f"1,500 = {RULE_OF_THUMB @ [1, 1500]:,}",
            f"{np.mean(misses[AGES <= 10] < 0):.0%} sold for more",
            f"{np.mean(misses[AGES >= 60] > 0):.0%} sold for less",
        )

    def test_houses_a_b_and_c_have_the_prices_worked_by_hand(self):
        a, b, c = (ref.house_price(*house, ROUND) for house in ABC)
        gap = ref.price_gap(ABC[0], ABC[1], ROUND)
        says(1, f"| 40 | {a:,} |", f"| 10 | {b:,} |", f"then {c:,}:", f"total is {gap:,}")

    def test_the_table_of_units_holds_the_least_squares_fit(self):
        intercept, area, floors, age = FITTED
        says(
            1,
            f"| {intercept:,.0f} | dollars |",
            f"| {area:.1f} | dollars per square foot |",
            f"| {floors:,.0f} | dollars per floor |",
            f"| {age:,.0f} | dollars per year |",
            f"floors {round(-floors / area, -2):.0f} times",
        )

    def test_a_change_of_units_moves_a_parameter_and_no_prediction(self):
        X = X_AMES / [1, 1000, 1, 10]
        theta = ref.normal_equation(X, PRICES)
        assert_allclose(X @ theta, X_AMES @ FITTED)
        assert np.argmax(abs(theta)) == 1
        says(1, f"becomes {theta[1]:,.0f}", f"about {round(theta[3], -3):,.0f} dollars per decade")

    def test_two_floor_houses_are_dearer_because_they_are_larger(self):
        one, two = FLOORS == 1, FLOORS == 2
        larger = AREAS[two].mean() - AREAS[one].mean()
        assert larger * FITTED[1] > -FITTED[2] > 0
        says(
            1,
            f"about {round(PRICES[two].mean() - PRICES[one].mean(), -3):,.0f} dollars more",
            f"{larger:.0f} square feet larger",
            f"by about {hundreds(FITTED[1:] @ [1000, 1, 0])} dollars",
            f"gains about {hundreds(1000 * FITTED[1])}",
            f"loses about {hundreds(-FITTED[2])}",
        )

    def test_multivariate_regression_has_a_multiple_regression_for_each_target(self):
        two_targets = np.linalg.lstsq(X_AMES, columns(HOUSES, "price", "garage_cars"))[0]
        assert two_targets.shape == (4, 2)
        assert_allclose(run(1).multivariate, two_targets)
        assert_allclose(run(1).fitted, two_targets[:, 0])

    def test_floors_alone_get_the_opposite_sign(self):
        assert run(1).simple[1] > 0 > run(1).fitted[2]

    def test_the_last_figure_has_three_very_cheap_large_houses(self):
        predicted = X_AMES @ FITTED
        shares = (PRICES / predicted)[run(1).bargains]
        assert len(shares) == 3
        assert shares.max() == pytest.approx(1 / 3, abs=0.01)
        says(1, f"within {hundreds(np.median(abs(predicted - PRICES)))} dollars")

    def test_ones_in_the_last_column_give_an_absurd_price(self):
        says(1, f"about {np.append(ABC[0], 1) @ ROUND / 1e6:.0f} million dollars")

    def test_the_figures_draw_as_many_houses_as_the_prose_says(self):
        says(1, f"each of {len(run(1).shown)} real sales")
        says(2, f"takes {len(run(2).y_few)} of the Ames houses")


class TestCost:
    def test_the_three_houses_have_the_costs_worked_by_hand(self):
        assert listed(line_residuals(80, 70)) == "10, 10, -50"
        assert listed(line_residuals(230, 0)) == "90, 20, -110"
        says(
            2,
            f"half of that is {line_cost(80, 70):g}",
            f"about {line_cost(230, 0):,.0f}",
            f"/ 2 = {ref.summed_cost(X_LINE, Y_SMALL, LINE):,g}",
            f"RMSE is {ref.rmse(X_LINE, Y_SMALL, LINE):g} thousand",
            f"plain average, {np.mean(abs(line_residuals(80, 70))):.1f}",
            f"about {np.sqrt(line_cost(80, 70)):.1f} for the three",
        )

    def test_squares_choose_the_mean_and_absolute_values_the_median(self):
        levels = np.arange(150_000, 200_000, 1000)
        least_absolute = levels[abs(levels[:, None] - PRICES).sum(axis=1).argmin()]
        (least_squares,) = ref.normal_equation(X_AMES[:, :1], PRICES)
        says(2, f"is {least_squares:,.0f} dollars", f"*median*, {least_absolute:,} dollars")

    def test_twice_as_far_from_the_best_slope_adds_four_times_the_cost(self):
        costs = {slope: run(2).billions(slope) for slope in range(40, 181, 10)}
        says(2, f"close to {min(costs, key=costs.get)} dollars")
        assert (costs[70] - costs[110]) / (costs[90] - costs[110]) == pytest.approx(4, rel=0.1)
        assert costs[70] == pytest.approx(costs[150], rel=0.1)

    def test_the_formula_for_one_feature_finds_the_lowest_cost(self):
        page = run(2)
        assert_allclose([page.best_intercept, page.best_slope], ref.normal_equation(X_AREA, PRICES))
        assert_allclose(ref.normal_equation(X_LINE, Y_SMALL), [30, 100])
        assert listed(line_residuals(30, 100)) == "-10, 20, -10"
        says(2, f"a cost of {line_cost(30, 100):g}.")

    def test_a_line_along_the_valley_beats_one_up_its_side(self):
        along, up = np.array([103_000, 52]), np.array([103_000, 112])
        assert ref.cost(X_AREA, PRICES, along) < ref.cost(X_AREA, PRICES, up) / 2
        assert np.mean(ref.residuals(X_AREA, PRICES, up) > 0) > 0.9

    @pytest.mark.parametrize("score", [ref.cost, ref.summed_cost])
    def test_the_summed_and_the_mean_cost_are_lowest_at_the_same_theta(self, score):
        neighbours = FITTED * (1 + 1e-4 * np.vstack([np.eye(4), -np.eye(4)]))
        lowest = score(X_AMES, PRICES, FITTED)
        assert all(score(X_AMES, PRICES, theta) > lowest for theta in neighbours)

    def test_the_summed_cost_is_m_times_as_steep(self):
        says(2, f"not 3 but {run(2).rise_of_sum / run(2).rise_of_mean:,.0f}")

    def test_each_feature_lowers_the_error_as_reported(self):
        none, area, age, floors = run(2).typical_misses
        says(
            2,
            f"a cost of {area**2 / 2e9:.1f} billion",
            f"miss by about {hundreds(none)} dollars",
            f"down to {hundreds(area)}, age to {hundreds(age)} and floors to {hundreds(floors)}",
            f"scores {hundreds(ref.rmse(X_AREA, PRICES, RULE_OF_THUMB))} too",
        )

    def test_many_small_misses_cost_less_than_one_large_one(self):
        p, q = (ref.cost(np.ones((4, 1)), y, np.zeros(1)) for y in ([10] * 4, [0, 0, 0, 30]))
        says(2, f"400/8 = {p:g}", f"900/8 = {q:g}")


class TestUpdateRules:
    def test_the_slopes_are_those_worked_by_hand(self):
        slopes = ref.gradient(X_SMALL, Y_SMALL, START)
        says(3, "| **Mean** | **{:g}** | **{:g}** | **{:g}** |".format(*slopes))

    def test_a_nudge_of_one_comes_close_to_the_slope(self):
        rise = line_cost(80, 71) - line_cost(80, 70)
        assert rise == pytest.approx(-40 + 7 / 3)
        says(3, f"to {line_cost(80, 71):.1f}", f"by about {-rise:.0f}", f"that is {rise:.1f}")

    def test_the_short_cut_is_the_cost_of_the_three_houses(self):
        for theta in np.random.default_rng(0).uniform(-200, 200, (10, 2)):
            assert run(3).three_house_cost(*theta) == pytest.approx(line_cost(*theta))

    @pytest.mark.parametrize("nudge", [3, 0.3, 0.03])
    def test_the_table_of_forward_differences_is_right(self, nudge):
        after = line_cost(80, 70 + nudge)
        slope = ref.numerical_derivative(X_LINE, Y_SMALL, LINE, 1, nudge)
        says(3, f"| {nudge} | {after:.7g} | {after - 450:.7g} | {slope:.7g} |")

    def test_a_tiny_nudge_is_worse_than_a_small_one(self):
        def estimate(nudge):
            return ref.numerical_derivative(X_SMALL, Y_SMALL, START, 1, nudge)

        assert abs(estimate(1e-6) + 40) < 1e-4 < abs(estimate(1e-12) + 40)
        assert estimate(1e-15) == 0

    def test_a_short_step_lowers_the_cost_and_a_long_one_raises_it(self):
        short, long = (ref.step_line(X_LINE[:, 1], Y_SMALL, 80, 70, rate) for rate in (0.1, 0.5))
        assert line_cost(*long) > line_cost(80, 70)
        says(
            3,
            f"takes (80, 70) to ({listed(short)})",
            f"from 450 to {line_cost(*short):.1f}",
            f"to ({listed(ref.step_per_parameter(X_SMALL, Y_SMALL, START, 0.1))})",
        )

    def test_updating_in_turn_takes_another_step(self):
        in_turn = run(3).walk_in_turn([0, 1], 1, rate=0.1)[-1]
        together = run(3).walk_together(1, rate=0.1)[-1]
        says(
            3,
            f"| {listed(line_residuals(80, 70))} | {listed(line_residuals(81, 70))} |",
            f"| -40 | {ref.partial_derivative(X_LINE, Y_SMALL, np.array([81, 70]), 1):g} |",
            f"| **{together[1]:g}** | **{in_turn[1]:g}** |",
        )

    def test_updating_in_turn_depends_on_the_order_yet_ends_at_the_same_line(self):
        page = run(3)
        paths = [page.walk_together(500)]
        paths += [page.walk_in_turn(order, 500)[::2] for order in ([0, 1], [1, 0])]
        assert len({tuple(path[1].round(1)) for path in paths}) == 3
        assert_allclose([path[-1] for path in paths], [[30, 100]] * 3, atol=1e-3)

    def test_the_limit_on_alpha_does_not_hold_for_updating_in_turn(self):
        assert ref.largest_stable_alpha(X_LINE) < 0.4
        assert line_cost(*run(3).walk_together(200, rate=0.4)[-1]) > 1e6
        assert_allclose(run(3).walk_in_turn([0, 1], 200, rate=0.4)[-1], [30, 100], atol=0.01)

    def test_the_walk_on_ames_goes_as_described(self):
        page = run(3)
        path = np.array(page.visited)
        errors = [ref.rmse(page.X_ames, page.y_ames, theta) for theta in [*path, page.best]]
        assert (path[1] > 0).all()
        says(
            3,
            f"from {errors[0]:.0f} to {errors[5]:.0f} thousand",
            f"at step {np.argmax(path[:, 2] < 0)} it turns",
            f"After 100 steps the RMSE is {errors[100]:.0f} thousand",
            f"best model's {errors[-1]:.0f}.",
        )

    def test_the_summed_cost_needs_a_learning_rate_m_times_smaller(self):
        X, y, zeros = run(3).X_ames, run(3).y_ames, np.zeros(4)
        # A central difference is exact for a parabola, so this slope owes nothing to the formula.
        slopes = np.array(
            [(ref.summed_cost(X, y, unit) - ref.summed_cost(X, y, -unit)) / 2 for unit in np.eye(4)]
        )
        assert_allclose(-0.1 / len(y) * slopes, ref.step_per_parameter(X, y, zeros, 0.1))
        assert ref.cost(X, y, -0.1 * slopes) > ref.cost(X, y, zeros)
        assert run(3).summed_slope == pytest.approx(slopes[0])
        says(3, f"put {-0.1 * slopes[0] / 1000:.0f} million dollars")

    def test_one_slope_can_be_zero_far_from_the_best_line(self):
        assert listed(line_residuals(90, 70)) == "20, 20, -40"
        level, sloping = ref.gradient(X_LINE, Y_SMALL, np.array([90, 70]))
        assert level == 0
        assert sloping < 0
