"""The editors in Chromium, used as a reader uses them."""

import json
import subprocess
import sys

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from autograder import course, exercises
from autograder.publish.serving import serving
from tests.publish.editor.reader import COST, COST_BY_RESIDUALS, RESIDUALS, Box

PREDICT = "def predict(X, theta):\n    return X @ theta"
# One line that never ends, so counting lines cannot stop it.
STUCK = "sum(iter(int, 1))"


def download(page, folder):
    with page.expect_download(timeout=60_000) as waiting:
        page.get_by_role("button", name="Download my answers").click()
    waiting.value.save_as(file := folder / waiting.value.suggested_filename)
    return file


def test_mistake_is_named_then_corrected_kept_downloaded_and_graded(chapter_2, site, tmp_path):
    page, cost = chapter_2, Box(chapter_2, "cost")
    page.goto(f"{site}/chapters/01_hypothesis.html")
    Box(page, "predict").write(PREDICT)
    page.goto(f"{site}/chapters/02_cost.html")

    cost.editor.click()
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.press("Shift+Home")
    page.keyboard.type("misses = predict(X, theta) - y\nreturn misses @ misses / len(y)")
    page.keyboard.press("Shift+Enter")
    expect(cost.status).to_contain_text("✗ cost")
    expect(cost.status).to_contain_text("Your cost is the mean squared error")

    page.keyboard.type(" / 2")
    expect(cost.whole.get_by_text("You have changed the code")).to_be_visible()
    page.keyboard.press("Control+Enter")
    expect(cost.status).to_contain_text("✓ cost")

    page.reload()
    expect(cost.editor).to_contain_text("return misses @ misses / len(y) / 2")
    expect(cost.status).to_contain_text("✓ cost")
    expect(page.get_by_text("Chapter 2: 1 of 4 passed")).to_be_visible()
    expect(page.get_by_role("link", name="2. The cost 1 of 4 exercises passed")).to_be_visible()

    file = download(page, tmp_path / "class")
    nbformat.validate(json.loads(file.read_bytes()))
    command = ["-m", "autograder", "grade", file.parent, "--out", tmp_path / "grades"]
    subprocess.run([sys.executable, *command], check=True)
    (result,) = json.loads((tmp_path / "grades/results.json").read_bytes())["submissions"]
    assert (result["chapter"], result["score"]) == (2, exercises.catalog()["cost"].points)


def test_every_exercise_has_an_editor_and_python_waits_to_be_used(page, site):
    requested = []
    page.context.on("request", lambda request: requested.append(request.url))
    for number, chapter in course.chapters().items():
        page.goto(f"{site}/chapters/{chapter.stem}.html")
        for exercise in exercises.of_chapter(number):
            expect(Box(page, exercise.name).editor).to_contain_text(f"def {exercise.name}(")
    assert not [url for url in requested if "pyodide" in url or "worker.js" in url]


def test_book_under_a_sub_path_needs_nothing_from_outside_it(page, built):
    responses = []
    page.context.on("response", responses.append)
    with serving(built) as address:
        page.goto(f"{address}/html/chapters/02_cost.html")
        cost = Box(page, "cost")
        cost.check(COST.replace(" / 2", ""))
        link = cost.status.get_by_role("link").first
        title, target = link.inner_text(timeout=60_000), link.get_attribute("href")
        page.goto(f"{address}/html/chapters/credits.html")
        page.goto(target)
        expect(page.get_by_role("heading", name=title)).to_be_in_viewport()
    assert any(response.url.endswith(".wasm") for response in responses)
    outside = [r.url for r in responses if r.status >= 400 or f"{address}/html/" not in r.url]
    assert outside == []


def test_code_that_never_ends_is_stopped_and_checking_goes_on(page, site):
    page.clock.install()
    page.goto(f"{site}/chapters/02_cost.html")
    cost = Box(page, "cost")
    cost.check(STUCK)
    cost.button("Stop").click(timeout=60_000)
    expect(cost.status).to_contain_text("Stopped. Is there a loop that never ends?")

    cost.check(STUCK)
    expect(cost.button("Stop")).to_be_visible()
    page.clock.fast_forward(20_000)
    expect(cost.status).to_contain_text("Stopped after 20 seconds.")
    cost.solve(COST)


def test_python_that_did_not_load_is_tried_again(chapter_2):
    cost = Box(chapter_2, "cost")
    chapter_2.context.route("**/*.whl", lambda route: route.fulfill(status=503))
    cost.check(COST)
    expect(cost.status).to_contain_text("Python did not load")
    chapter_2.context.unroute("**/*.whl")
    cost.solve(COST)


def test_two_tabs_keep_each_others_answers(chapter_2):
    other = chapter_2.context.new_page()
    other.goto(chapter_2.url)
    Box(other, "residuals").write(RESIDUALS)
    expect(Box(chapter_2, "residuals").editor).to_contain_text("return X @ theta - y")
    Box(chapter_2, "cost").solve(COST_BY_RESIDUALS)
    expect(Box(other, "cost").status).to_contain_text("✓ cost")
    other.reload()
    expect(Box(other, "residuals").editor).to_contain_text("return X @ theta - y")
    expect(Box(other, "cost").editor).to_contain_text("np.mean(residuals(")


def test_every_attempt_comes_back_after_starting_again_and_a_reload(chapter_2):
    cost = Box(chapter_2, "cost")
    for attempt in ("first", "second"):
        cost.write(attempt)
        cost.button("Start again").click()
    chapter_2.reload()
    expect(cost.editor).to_contain_text("raise NotImplementedError()")
    cost.write("third")
    for attempt in ("second", "first", "third"):
        cost.button("Bring back").click()
        expect(cost.editor).to_have_text(attempt)


def test_blocked_storage_is_reported_and_costs_no_feature(page, site, tmp_path):
    page.add_init_script(
        "Object.defineProperty(window, 'localStorage',"
        "{get() { throw new DOMException('Blocked', 'SecurityError'); }})"
    )
    page.goto(f"{site}/chapters/02_cost.html")
    Box(page, "residuals").write(RESIDUALS)
    (cost := Box(page, "cost")).solve(COST_BY_RESIDUALS)
    expect(cost.whole.get_by_role("alert")).to_contain_text("not keeping your answers")
    assert COST_BY_RESIDUALS in [
        cell.source for cell in nbformat.read(download(page, tmp_path), 4).cells
    ]


def test_tab_indents_only_while_editing_and_escape_leaves(chapter_2):
    cost, keys = Box(chapter_2, "cost"), chapter_2.keyboard
    cost.button("Check").focus()
    keys.press("Shift+Tab")
    expect(cost.editor).to_be_focused()
    keys.press("Tab")
    expect(cost.button("Check")).to_be_focused()

    keys.press("Shift+Tab")
    keys.press("ControlOrMeta+a")
    keys.type("if a / b:\nc\n")
    for key in ("Shift+Tab", "d", "Enter", "Tab", "e", "Escape", "Tab"):
        keys.press(key)
    expect(cost.button("Check")).to_be_focused()
    lines = cost.editor.locator(".cm-line").all_text_contents()
    assert lines == ["if a / b:", "    c", "d", "    e"]


def test_faulty_line_is_marked_and_numbered_as_in_the_verdict(chapter_2):
    cost = Box(chapter_2, "cost")
    cost.check("import math\ndef cost(X, y, theta):\n    a = 1\n    if a\n        return a")
    expect(cost.status).to_contain_text("line 3", ignore_case=True)
    expect(cost.editor.locator(".answer-faulty-line")).to_have_text("if a")
    numbers = cost.whole.locator(".cm-gutterElement:visible")
    expect(numbers).to_have_text(["·", "1", "2", "3", "4"])


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_verdict_on_a_phone_is_plain_text_that_fits_and_is_accessible(page, site, theme):
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme=theme)
    page.goto(f"{site}/chapters/02_cost.html")
    markup = "<img src=x>" + "w" * 200
    cost = Box(page, "cost")
    code = f"def cost(X, y, theta):\n    raise ValueError({markup!r})"
    cost.check(f"{code}\nprint({markup!r})\ncost(1, 2, 3)")
    expect(cost.status).to_contain_text(f"ValueError: {markup}")
    expect(cost.whole.get_by_label("What your code printed")).to_have_text(markup)
    expect(cost.whole.locator("img")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    report = Axe().run(page, context=".exercise, .chapter-progress")
    assert report.violations_count == 0, report.generate_report()


def test_print_shows_the_whole_answer_and_no_buttons(chapter_2):
    cost = Box(chapter_2, "cost")
    cost.write("\n".join(f"line_{number} = 0" for number in range(300)))
    chapter_2.emulate_media(media="print")
    printed = cost.whole.inner_text()
    assert printed.count(" = 0") == 300
    assert "Check" not in printed


def test_page_opened_as_a_file_says_how_to_get_the_editors(page, built):
    errors = []
    page.on("pageerror", errors.append)
    page.on("requestfailed", errors.append)
    page.goto((built / "html/chapters/02_cost.html").as_uri())
    exercise = page.locator("[data-exercise=cost]")
    expect(exercise).to_contain_text("course serve")
    expect(exercise).to_contain_text("def cost(")
    assert errors == []
