"""Chapter 2: the cost."""

import solutions
from autograder.exercises import Exercise
from autograder.exercises.problems import regression_problems

residuals = Exercise(solutions.residuals, 2, regression_problems, section="residuals")
cost = Exercise(solutions.cost, 3, regression_problems, section="squared-error")
summed_cost = Exercise(solutions.summed_cost, 2, regression_problems, section="sum-or-mean")
rmse = Exercise(solutions.rmse, 3, regression_problems, section="rmse")
