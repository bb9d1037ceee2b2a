"""How much of the course one build publishes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import yaml

from autograder import course
from autograder.course import Chapter


@dataclass(frozen=True)
class Edition:
    """Chapters up to `through`, or all of them; on the site with or without `solutions`."""

    through: int | None = None
    solutions: bool = False

    @cached_property
    def pages(self) -> list[Chapter]:
        """The front page first."""
        listed = [p for p in course.pages() if self.through is None or p.number <= self.through]
        front = (course.root() / _outline()["root"]).with_suffix(".md")
        return [Chapter(0, front, front.read_text("utf-8")), *listed]

    @property
    def chapters(self) -> list[Chapter]:
        return [page for page in self.pages if page.number]

    def table_of_contents(self) -> str:
        """`_toc.yml` without the chapters that are held back."""
        return yaml.safe_dump(self._pruned(_outline()))

    def _pruned(self, entry: dict[str, Any]) -> dict[str, Any] | None:
        if "file" in entry:
            path = (course.root() / entry["file"]).with_suffix(".md")
            if path not in [page.path for page in self.pages]:
                return None
        for key in entry.keys() & {"parts", "chapters"}:
            entry[key] = list(filter(None, map(self._pruned, entry[key])))
            if not entry[key]:
                return None
        return entry


def _outline() -> dict[str, Any]:
    return yaml.safe_load((course.root() / "_toc.yml").read_bytes())
