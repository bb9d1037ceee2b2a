"""What passes between the command and its workers."""

from dataclasses import dataclass
from typing import Any

from autograder.sandbox.launch import Mode
from autograder.sandbox.limits import SECONDS_PER_STEP

# A submission as `results.json` holds it, less who handed it in.
Result = dict[str, Any]


@dataclass(frozen=True)
class Job:
    key: int
    chapter: int
    cells: list[str]


@dataclass(frozen=True)
class Settings:
    """Without a seed there are no hidden cases. Notebooks cannot read the `private` paths."""

    seed: int | None
    sandbox: Mode = "strict"
    private: tuple[str, ...] = ()
    seconds: float = SECONDS_PER_STEP


def needs_review(reason: str, points: float | None = None) -> Result:
    return {
        "status": "needs_review",
        "reason": reason,
        "score": None,
        "points": points,
        "exercises": [],
    }
