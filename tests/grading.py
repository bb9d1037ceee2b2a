"""Grade cells as `course grade` does, without files."""

import contextlib
import textwrap

from autograder.workers.pool import Job, Pool, Settings

COST = "def cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2) / 2"
WRONG_COST = "def cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2)"


@contextlib.contextmanager
def grader(seed=7, sandbox="strict", private=(), seconds=2.0):
    with Pool(Settings(seed, sandbox, tuple(map(str, private)), seconds), jobs=1) as pool:

        def grade(cells, chapter=2):
            ((_, result),) = pool.grade([Job(0, chapter, [textwrap.dedent(c) for c in cells])])
            return result

        grade.pool = pool
        yield grade


def exercise(result, name="cost"):
    assert result["status"] == "graded", result["reason"]
    return next(entry for entry in result["exercises"] if entry["name"] == name)


def passed(result):
    assert result["status"] == "graded", result["reason"]
    return {entry["name"] for entry in result["exercises"] if entry["status"] == "passed"}


def cost_if(attempt):
    """A `cost` that is right only if these statements run without an exception."""
    return [
        "def attempt():\n" + textwrap.indent(textwrap.dedent(attempt), "    ") + "\n    return 1",
        "worked = attempt()",
        COST + " * worked",
    ]
