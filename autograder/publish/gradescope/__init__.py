"""One autograder zip for each chapter, laid out as Gradescope specifies."""

import json
from importlib.metadata import requires
from pathlib import Path

import yaml
from packaging.requirements import Requirement

from autograder import course
from autograder.course import Chapter
from autograder.publish.edition import Edition
from autograder.publish.folder import Files, read_files, under
from autograder.publish.handouts import zipped

_NEEDED = """
    beautifulsoup4 filelock ipython matplotlib numpy psutil pyseccomp pytest python-dateutil pyyaml
"""
_LEFT_OUT = ("publish/", "cli/", "book/", "__main__.py")
_SCRIPTS = ("setup.sh", "run_autograder")


def zips(edition: Edition, seed: int) -> Files:
    return {f"{chapter.stem}.zip": zipped(_source(chapter, seed)) for chapter in edition.chapters}


def _source(chapter: Chapter, seed: int) -> Files:
    """A small copy of the course that ends with this chapter."""
    pages = [page for page in course.pages() if page.number <= chapter.number and page.sections]
    outline = {"chapters": [{"file": f"chapters/{page.stem}"} for page in {*pages, chapter}]}
    outline["chapters"].sort(key=str)
    declared = requires("linear-regression-course") or []
    needed = [line for line in declared if Requirement(line).name in _NEEDED.split()]
    solutions = _through(chapter, read_files(course.package().parent / "solutions"))
    package = _through(chapter, read_files(course.package()))
    return {
        **{name: Path(__file__).with_name(name).read_bytes() for name in _SCRIPTS},
        "requirements.txt": "\n".join(needed).encode(),
        "assignment.json": json.dumps({"chapter": chapter.number, "seed": seed}).encode(),
        "_toc.yml": yaml.safe_dump(outline).encode(),
        "_config.yml": yaml.safe_dump({"html": {"baseurl": course.address()}}).encode(),
        **{f"chapters/{page.path.name}": page.text.encode() for page in [*pages, chapter]},
        **under("solutions", solutions),
        **under("autograder", {k: v for k, v in package.items() if not k.startswith(_LEFT_OUT)}),
    }


def _through(chapter: Chapter, files: Files) -> Files:
    return {k: v for k, v in files.items() if course.number_in(Path(k).name) <= chapter.number}
