"""The reference answers, one module per chapter. Each stands alone and needs only NumPy."""

from solutions.ch01_hypothesis import *  # noqa: F403
from solutions.ch02_cost import *  # noqa: F403
from solutions.ch03_update_rules import *  # noqa: F403
from solutions.ch04_vectorized import *  # noqa: F403
from solutions.ch05_descent import *  # noqa: F403
from solutions.ch06_scaling import *  # noqa: F403
from solutions.ch07_learning_rate import *  # noqa: F403
from solutions.ch08_polynomials import *  # noqa: F403
from solutions.ch09_generalizing import *  # noqa: F403
