"""Add the editors to a finished site."""

import json
import re
from pathlib import Path

from autograder import course, exercises, kit
from autograder.course import Chapter
from autograder.publish.edition import Edition
from autograder.publish.editor import cache
from autograder.publish.first_cell import KIT_DOWNLOAD
from autograder.publish.folder import read_files, under, write_files

_HERE = Path(__file__).parent
# These run in the reader's browser, where there is only the kit for them to import.
_PYTHON = ("__init__.py", "answers.py", "session.py")
_TAGS = """\
<link rel="stylesheet" href="{root}editor/editor.css">
<script defer src="{root}editor/start.js"></script>
</head>"""
_KIT_IMPORT = re.compile(r"^from autograder\.kit import (\([^)]*\)|.*)", re.MULTILINE)


def add_editors(site: Path, edition: Edition) -> str | None:
    """Give every exercise an editor. Or change nothing, and return a line that says why."""
    try:
        runtime = read_files(cache.runtime())
    except cache.Unavailable as reason:
        return f"The site has no editors for answering in the page: {reason}."
    outline = {
        "kit": KIT_DOWNLOAD,
        "numpy": next(f"editor/runtime/{name}" for name in runtime if name.endswith(".whl")),
        "python": {
            f"autograder/publish/editor/{name}": (_HERE / name).read_text("utf-8")
            for name in _PYTHON
        },
        "pages": {page.stem: _address(page) for page in edition.pages},
        "chapters": [_outline(chapter) for chapter in edition.chapters],
    }
    files = read_files(_HERE / "static") | under("runtime", runtime)
    files["course.json"] = json.dumps(outline).encode()
    write_files(site, under("editor", files))
    for address in map(_address, edition.pages):
        tags = _TAGS.format(root="../" * address.count("/")).encode()
        (site / address).write_bytes((site / address).read_bytes().replace(b"</head>", tags, 1))
    return None


def _address(page: Chapter) -> str:
    return page.path.relative_to(course.root()).with_suffix(".html").as_posix()


def _outline(chapter: Chapter) -> dict[str, object]:
    imported = re.findall(r"\w+", " ".join(_KIT_IMPORT.findall(chapter.text)))
    return {
        "number": chapter.number,
        "stem": chapter.stem,
        "notebook": f"downloads/{chapter.stem}.ipynb",
        # Only what the chapter's notebook imports, so that an answer works there too.
        "helpers": [name for name in kit.__all__ if name in imported],
        "exercises": [
            {"name": exercise.name, "points": exercise.points, "stub": exercise.stub.rstrip()}
            for exercise in exercises.of_chapter(chapter.number)
        ],
    }
