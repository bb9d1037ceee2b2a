"""Chapter 6: feature scaling."""

import solutions
from autograder.exercises import Exercise
from autograder.exercises.problems import designs, scaled_models, tables_to_scale

condition_number = Exercise(solutions.condition_number, 2, designs, section="condition-number")
mean_normalize = Exercise(
    solutions.mean_normalize,
    2,
    tables_to_scale,
    section="mean-normalization",
    returns=("scaled", "mu", "s"),
)
standardize = Exercise(
    solutions.standardize,
    2,
    tables_to_scale,
    section="standardizing",
    returns=("scaled", "mu", "sigma"),
    forbids=("z_scores",),
)
predict_raw = Exercise(solutions.predict_raw, 2, scaled_models, section="training-statistics")
unscale_theta = Exercise(solutions.unscale_theta, 2, scaled_models, section="back-to-dollars")
