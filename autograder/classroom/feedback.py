"""What a student reads, as a page and in the form that their LMS takes back."""

import io
import json
import re
import textwrap
import zipfile
from collections.abc import Callable

from autograder import course
from autograder.classroom.downloads import BRIGHTSPACE, CANVAS, MOODLE, PATTERNS
from autograder.classroom.pages import encoded, templates
from autograder.classroom.records import Record
from autograder.kit.verdict import Verdict

TAKES_FEEDBACK = (CANVAS, MOODLE, BRIGHTSPACE)


def page(record: Record) -> bytes:
    return encoded(
        templates.get_template("feedback.html").render(record=record, title=_title(record))
    )


def returned(record: Record, lms: str, html: bytes) -> tuple[str, bytes] | None:
    """The name and content of the student's entry in feedback.zip, if the LMS can place one."""
    match = PATTERNS[lms].match(record.file or "")
    if not match:
        return None
    if lms == MOODLE:
        return f"{match[0]}file/feedback.html", html
    if lms == BRIGHTSPACE:
        joint = "/" if match.string[match.end()] == "/" else " - "
        return f"{match[0]}{joint}feedback.html", html
    if not match["attachment"]:
        return None
    # Canvas shows the file under the name of the student's upload, so it must be of that type.
    uploaded = match.string.partition("/")[0].lower()
    if uploaded.endswith(".zip"):
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            archive.writestr("feedback.html", html)
        return f"{match[0]}feedback.zip", buffer.getvalue()
    if uploaded.endswith(".py"):
        return f"{match[0]}feedback.py", _script(record)
    return f"{match[0]}feedback.ipynb", _notebook(record)


def _title(record: Record) -> str:
    return course.chapters()[record.chapter].title if record.chapter else "Your submission"


def _notebook(record: Record) -> bytes:
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": text}
        for text in _sections(record, _fenced)
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()


def _script(record: Record) -> bytes:
    text = "\n\n".join(_sections(record, lambda text, _: text))
    return encoded("".join(f"# {line}".rstrip() + "\n" for line in text.splitlines()))


def _sections(record: Record, quote: Callable[[str, str], str]) -> list[str]:
    opening = templates.get_template("feedback.md")
    sections = [opening.render(record=record, title=_title(record), quote=quote).strip()]
    for exercise in record.exercises:
        headline, _, words = Verdict.from_result(exercise).text().partition("\n")
        parts = [f"## {headline}", quote(_wrapped(words), "text")]
        if exercise["code"] and exercise["status"] == "failed":
            lines = exercise["code"].split("\n")
            if 0 < (exercise["line"] or 0) <= len(lines):
                lines[exercise["line"] - 1] += "  # ◀ look here"
            parts.append(quote("\n".join(lines), "python"))
        sections.append("\n\n".join(parts))
    return sections


def _wrapped(text: str) -> str:
    return "\n".join(textwrap.fill(line.strip(), 88) for line in text.splitlines())


def _fenced(text: str, language: str) -> str:
    """Markdown leaves alone all that is inside a fence longer than any in the text."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
