import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.publish.editor.answers import Answer, filled, needed

EARLIER = [
    Answer("first", 1, "import numpy as np\nimport math\ndef first(): return 1"),
    Answer("second", 1, "def helper(): return first()\ndef second(): return 2"),
    Answer("unreadable", 1, "def unreadable(:"),
    Answer("scratch", 1, "first = len = 0"),
]


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("def f(): return first()", ["first"]),
        ("def f(): return [helper() for _ in 'ab']", ["first", "second"]),
        ("def f(): return math.pi", ["first"]),
        ("print(unreadable())", ["unreadable"]),
        ("def f(): return len(np.ones(2))", []),
        ("def f(first): second = 1; return first.unreadable + second  # helper()", []),
        ("def first(): return 0\ndef f(): return first()", []),
        ("def f(: first()", []),
    ],
)
def test_answer_needs_only_those_that_make_the_globals_it_uses(code, names):
    assert [answer.name for answer in needed(Answer("f", 2, code), EARLIER, ["np"])] == names


def test_notebook_gets_the_answers_after_the_earlier_ones_that_they_call():
    def stub(name):
        return new_code_cell("stub", metadata={"nbgrader": {"grade_id": name}})

    blank = new_notebook(cells=[new_markdown_cell("θ"), stub("f"), stub("check_f"), stub("g")])
    own = [Answer("f", 2, "def f(): return 'θ'"), Answer("g", 2, "def g(): return f(), second()")]
    notebook = json.loads(filled(nbformat.writes(blank), EARLIER + own, 2, ["np"]))
    nbformat.validate(notebook)
    title, first, second, *rest = ["".join(cell["source"]) for cell in notebook["cells"]]
    assert first.endswith(EARLIER[0].code)
    assert second.endswith(EARLIER[1].code)
    assert [title, *rest] == ["θ", own[0].code, "stub", own[1].code]
