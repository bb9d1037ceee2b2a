"""The code cells of a file that a student hands in: a notebook, or its export as a script."""

import ast
import json
import re
from typing import Any

MAX_CODE_CHARACTERS = 2_000_000
MAX_JSON_ITEMS = 4_000_000

_DEFINITION = re.compile(r"^def \w+ *\(", re.MULTILINE)
# Jupyter's exports mark a cell with "# In[3]:", those of VS Code and jupytext with "# %%".
_CELL_MARKER = re.compile(r"^# ?(?:In\[[\d ]*\]:|%%(?: .*)?) *$", re.MULTILINE)
# Exports hide a cell under a magic such as %%time: Jupyter in a string, Colab in comments.
_QUOTED_CELL = re.compile(r"^get_ipython\(\)\.run_cell_magic(\(.*\)) *$", re.MULTILINE)
_COMMENTED_CELL = re.compile(
    r"^# Commented out IPython magic.*\n(# %%\w.*(?:\n#.*)*)", re.MULTILINE
)


class Unreadable(Exception):
    """A file that cannot be graded. The message continues a sentence that starts with its name."""


def read_cells(data: bytes) -> list[str]:
    """Return the source of each code cell, with magics and `!` lines as they were typed."""
    if not _start(data):
        raise Unreadable("is empty")
    cells = _notebook_cells(data) if looks_like_json(data) else _script_cells(decode(data))
    if sum(map(len, cells)) > MAX_CODE_CHARACTERS:
        raise Unreadable(f"holds more than the limit of {MAX_CODE_CHARACTERS:,} characters of code")
    return cells


def looks_like_json(data: bytes) -> bool:
    return _start(data) == b"{"


def decode(data: bytes, legacy: str = "cp1252") -> str:
    """Return the text of a file in UTF-8, in UTF-16 or in the `legacy` encoding."""
    from bs4.dammit import UnicodeDammit  # Not at the top: a class of notebooks never needs it.

    return UnicodeDammit(data, user_encodings=["utf-8", legacy]).unicode_markup or ""


def _start(data: bytes) -> bytes:
    """The first byte that is neither white space nor part of a byte-order mark."""
    return data.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]


def _notebook_cells(data: bytes) -> list[str]:
    # An item of a few bytes takes twenty times as many once it is parsed.
    if len(data) > MAX_JSON_ITEMS and sum(map(data.count, (b"[", b"{", b'",'))) > MAX_JSON_ITEMS:
        raise Unreadable(f"holds more than the limit of {MAX_JSON_ITEMS:,} lines and lists")
    try:
        notebook = json.loads(data)
    except UnicodeDecodeError as error:
        raise Unreadable("is damaged, or was saved in neither UTF-8 nor UTF-16") from error
    except json.JSONDecodeError as error:
        raise Unreadable(f"is cut short or damaged at line {error.lineno}") from error
    except (ValueError, RecursionError) as error:
        raise Unreadable("is damaged: its JSON cannot be read") from error
    if "worksheets" in notebook:
        raise Unreadable("is in a notebook format older than 4, which Jupyter converts on saving")
    if not isinstance(notebook.get("cells"), list):
        raise Unreadable("is JSON, but not a notebook")
    sources = (_code(cell, number) for number, cell in enumerate(notebook["cells"], 1))
    return [source for source in sources if source is not None]


def _code(cell: Any, number: int) -> str | None:
    # A damaged cell may be the one with the answer, so it is never passed over.
    try:
        if cell["cell_type"] in ("markdown", "raw"):
            # One stray key press turns a cell that has just passed its check into text.
            text = _with_newlines("".join(cell.get("source") or ""))
            return f"%%markdown\n{text}" if text.startswith("def ") else None
        if cell["cell_type"] == "code" and isinstance(cell["source"], str | list):
            return _with_newlines("".join(cell["source"]))
    except (KeyError, TypeError):
        pass
    raise Unreadable(f"is damaged in cell {number}")


def _script_cells(text: str) -> list[str]:
    cells = _CELL_MARKER.split(_with_newlines(text))
    for hidden, restore in ((_QUOTED_CELL, _unquote), (_COMMENTED_CELL, _uncomment)):
        cells = [
            restore(piece) if index % 2 else piece
            for cell in cells
            for index, piece in enumerate(hidden.split(cell))
        ]
    if "\0" in text or not any(_DEFINITION.search(cell) for cell in cells):
        raise Unreadable("is not a notebook or its export as a Python script")
    return [cell.strip("\n") for cell in cells if cell.strip()]


def _unquote(arguments: str) -> str:
    try:
        magic, line, body = ast.literal_eval(arguments)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return f"get_ipython().run_cell_magic{arguments}"
    return f"%%{magic} {line}".rstrip() + f"\n{body}"


def _uncomment(lines: str) -> str:
    return re.sub(r"^# ?", "", lines, flags=re.MULTILINE)


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
