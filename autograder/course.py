"""Which copy of the course is in use, and its outline."""

import os
import re
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import autograder
from autograder.errors import CourseError

_PARTS = ("_toc.yml", "chapters", "solutions", "autograder/exercises")
_LABELLED_HEADING = re.compile(r"^\(([\w-]+)\)=\n+#+ (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Chapter:
    """A page of `_toc.yml`. Its number starts its file name, as in `02_cost.md`, or else is 0."""

    number: int
    path: Path
    text: str

    @property
    def stem(self) -> str:
        return self.path.stem

    @property
    def title(self) -> str:
        heading = re.search(r"^# (.+)$", self.text, re.MULTILINE)
        return heading[1] if heading else self.stem

    @property
    def sections(self) -> dict[str, str]:
        """The title of each section that has a label."""
        return dict(_LABELLED_HEADING.findall(self.text))

    def url(self, label: str) -> str:
        """The address of a section in the published book; empty if that is not known."""
        return address() and f"{address()}/chapters/{self.stem}.html#{label}"


def number_in(file_name: str) -> int:
    """The chapter of a file such as `02_cost.md` or `ch02_cost.py`; 0 for any other."""
    found = re.match(r"(?:ch)?(\d+)", file_name)
    return int(found[1]) if found else 0


def is_course(folder: Path) -> bool:
    return all((folder / part).exists() for part in _PARTS)


def prefer(folder: Path) -> None:
    """Take every module not yet imported from the course in `folder`, if it holds one."""
    if is_course(folder) and folder.resolve() != package().parent:
        autograder.__path__.insert(0, str(folder.resolve() / "autograder"))
        sys.path.insert(0, str(folder.resolve()))


def package() -> Path:
    """The `autograder` folder in use. `solutions` lies beside it."""
    return Path(autograder.__path__[0]).resolve()


def root() -> Path:
    """The folder that holds `_config.yml`, `_toc.yml` and `chapters/`."""
    return package().parent if is_course(package().parent) else package() / "book"


def import_path() -> str:
    """A PYTHONPATH that gives another Python this course, and nothing from the current folder."""
    folders = dict.fromkeys([*(Path(entry).resolve() for entry in sys.path), package().parent])
    return os.pathsep.join(str(f) for f in folders if f != Path.cwd() or f == package().parent)


@cache
def pages() -> list[Chapter]:
    """The chapters and reference pages that `_toc.yml` lists."""
    found = []
    for page in _pages(_read_yaml("_toc.yml")):
        path = (root() / page).with_suffix(".md")
        if not path.is_file():
            raise CourseError(f"_toc.yml lists {page}, but there is no {path}.")
        found.append(Chapter(number_in(path.name), path, path.read_text("utf-8")))
    return found


@cache
def chapters() -> dict[int, Chapter]:
    """The numbered pages, by number."""
    return {page.number: page for page in pages() if page.number}


@cache
def address() -> str:
    """Where the book is published, without a final slash; empty if that is not known."""
    configured = (_read_yaml("_config.yml").get("html") or {}).get("baseurl")
    return (os.environ.get("COURSE_URL") or configured or "").rstrip("/")


def _read_yaml(name: str) -> Any:
    import yaml  # Not at the top: `course --help` and every pytest run import this module.

    try:
        return yaml.safe_load((root() / name).read_text("utf-8"))
    except yaml.YAMLError as error:
        raise CourseError(f"{name} is not valid YAML: {error}") from error


def _pages(entry: dict[str, Any]) -> list[str]:
    children = [child for key in ("parts", "chapters") for child in entry.get(key) or []]
    own = [entry["file"]] if "file" in entry else []
    return own + [page for child in children for page in _pages(child)]
