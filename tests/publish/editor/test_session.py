"""The Python that runs in the page, run here without a browser."""

import numpy as np
import pytest

from autograder import course
from autograder.publish.editor import session
from autograder.publish.editor.answers import Answer
from tests.publish.editor.reader import COST, COST_BY_RESIDUALS, RESIDUALS

PAGES = {page.stem: f"/book/{page.stem}.html" for page in course.pages()}
BROKEN = ["def residuals(X, y theta):", "1 / 0", "while True: pass", "np = None", "exit()"]


def check(code, residuals=RESIDUALS, helpers=(), def_line=1):
    answers = [Answer("residuals", 2, residuals), Answer("cost", 2, code)]
    return session.check(answers, list(helpers), def_line, PAGES)


def test_answer_may_call_an_earlier_one_whose_prints_stay_hidden():
    result = check(COST_BY_RESIDUALS, residuals=f"{RESIDUALS}\nprint('earlier')")
    assert (result["status"], result["output"]) == ("passed", "")


@pytest.mark.parametrize("broken", BROKEN)
def test_broken_earlier_answer_costs_nothing_unless_called(broken):
    assert check(COST, residuals=broken)["status"] == "passed"
    assert "calls your residuals" in check(COST_BY_RESIDUALS, residuals=broken)["html"]


def test_nothing_is_left_from_the_last_check():
    mean = np.mean
    assert check(f"half = 0.5\n{COST}\nnp.mean = 3")["status"] == "failed"
    assert np.mean is mean
    assert check(COST.replace("/ 2", "* half"))["status"] == "failed"


def test_only_the_chapters_helpers_are_there():
    result = check(f"{COST}\nprint(len(load_ames()['price']))\nload_cars()", helpers=["load_ames"])
    assert result["output"] == "2930\n"
    assert "'load_cars' is not defined" in result["error"]


def test_error_below_the_function_is_shown_and_costs_nothing():
    result = check(f"{COST}\nprint(cost(X, y, theta))")
    assert result["status"] == "passed"
    assert "stopped at: print(cost(X, y, theta))\nNameError" in result["error"]


def test_endless_printing_is_stopped_and_cut_short():
    result = check(f"{COST}\nwhile True:\n    print('again')")
    assert "never ends" in result["error"]
    assert result["output"].startswith("again\nagain\n")
    assert len(result["output"]) < session.MAX_OUTPUT + 100


def test_renamed_function_is_missing():
    result = check(COST.replace("def cost", "def my_cost"))
    assert result["status"] == "missing"
    assert "does not define a function named cost" in result["html"]


@pytest.mark.parametrize(
    ("code", "line"),
    [(f"import math\n\n{COST} +", 4), (f"import\n\n{COST}", 1), (f"\n\n{COST} + z", 4)],
)
def test_line_counts_from_the_top_of_the_editor(code, line):
    assert check(code, def_line=3)["line"] == line


def test_links_lead_to_the_pages_given():
    assert 'href="/book/02_cost.html#' in check(COST.replace(" / 2", ""))["html"]
