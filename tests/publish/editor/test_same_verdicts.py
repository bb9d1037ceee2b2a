"""Pyodide has another Python, another NumPy and 32-bit integers. The verdicts must not notice."""

import json

import pytest

from autograder import exercises
from autograder.kit import checking
from tests.answers import load, notebook_with

ASK = "async (request) => (await import('../editor/python.js')).ask(request)"


@pytest.fixture(scope="module")
def in_browser(browser, site, built):
    """Judge code in the site's own worker, after the references of the exercises before it."""
    pages = json.loads((built / "html/editor/course.json").read_bytes())["pages"]

    def judge(name, code):
        answers = [{"name": other, "chapter": 0, "code": text} for other, text in cells(name, code)]
        request = {"action": "check", "answers": answers, "helpers": [], "def_line": 1}
        return page.evaluate(ASK, request | {"pages": pages})

    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{site}/chapters/credits.html")
        yield judge


def cells(name, code):
    earlier = checking.load(name).earlier
    return [*((other, exercises.catalog()[other].solution) for other in earlier), (name, code)]


@pytest.mark.parametrize("name", exercises.catalog())
def test_reference_passes_in_the_browser_and_its_stub_is_missing(in_browser, name):
    exercise = exercises.catalog()[name]
    assert in_browser(name, exercise.solution)["score"] == exercise.points
    assert in_browser(name, exercise.stub)["status"] == "missing"


@pytest.mark.parametrize("answer", load("answers", "practice"), ids=lambda answer: answer["id"])
def test_model_written_answer_gets_the_notebooks_verdict(in_browser, answer):
    name = answer["exercise"]
    namespace = notebook_with(*(code for _, code in cells(name, answer["code"])))
    expected = checking.verdict(name, namespace)
    found = in_browser(name, answer["code"])
    assert (found["status"], found["score"]) == (expected.status, expected.score)
    assert tuple(found["mistakes"]) == expected.mistakes
    # WebAssembly cannot trap a division by zero, so there this mistake is named without its line.
    if "constant-column" not in expected.mistakes:
        assert found["line"] == expected.line
