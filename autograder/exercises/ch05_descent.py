"""Chapter 5: gradient descent."""

from numpy.random import Generator

import solutions
from autograder.exercises import Exercise
from autograder.exercises.histories import RISING, absolute_stops
from autograder.exercises.problems import Drawn, designs, regression, regression_problems


def descents(rng: Generator) -> Drawn:
    steps = [4, 2, 2, 1, 3, 2, 3, 2, 1]
    for iterations, (family, problem) in zip(steps, regression_problems(rng), strict=True):
        yield family, problem | {"iterations": iterations}
    # Descent takes all its steps, also where a stopping rule would have ended it.
    yield "tiny steps", regression(rng, 4, 1) | {"alpha": 1e-7, "iterations": 3}
    yield RISING, regression(rng, 4, 1) | {"alpha": 3.0, "iterations": 3}


gradient_descent = Exercise(
    solutions.gradient_descent, 5, descents, section="descent-loop", returns=("theta", "costs")
)
has_converged = Exercise(solutions.has_converged, 2, absolute_stops, section="when-to-stop")
normal_equation = Exercise(solutions.normal_equation, 3, designs, section="normal-equation")
