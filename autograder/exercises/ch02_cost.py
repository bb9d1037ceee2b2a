"""Chapter 2: the cost."""

import solutions
from autograder.exercises import Exercise
from autograder.exercises.problems import regression_problems

residuals = Exercise(solutions.residuals, points=2, cases=regression_problems)
cost = Exercise(solutions.cost, points=3, cases=regression_problems)
summed_cost = Exercise(solutions.summed_cost, points=2, cases=regression_problems)
rmse = Exercise(solutions.rmse, points=3, cases=regression_problems)
