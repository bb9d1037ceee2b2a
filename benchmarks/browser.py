"""Time verdicts in the page, in Chromium on loopback: the first on a page, and later ones.

Each chapter opens in a browser profile with nothing cached. It gets its references and the
model-written answers of tests/answers/. A time runs from entering the editor to the verdict.

Run: course build && python benchmarks/browser.py [_build/html]
"""

import json
import os
import shutil
import statistics
import sys
import time
from pathlib import Path

import psutil
from playwright.sync_api import Page, sync_playwright

from autograder import course, exercises
from autograder.publish.serving import serving

ROOT = Path(__file__).resolve().parent.parent
SETS = [file for file in sorted(ROOT.glob("tests/answers/*.json")) if file.stem != "kinds"]
ANSWERS = [answer for file in SETS for answer in json.loads(file.read_bytes())]


def timed_check(page: Page, name: str, code: str) -> float:
    box = page.locator(f"[data-exercise={name}]")
    box.get_by_role("textbox").wait_for()
    start = time.perf_counter()
    box.get_by_role("textbox").focus()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(code)
    page.keyboard.press("Shift+Enter")
    # A box has a status only while its verdict is about the code that it holds.
    page.wait_for_function("box => box.dataset.status", arg=box.element_handle())
    return time.perf_counter() - start


def answers(chapter: int) -> list[tuple[str, str]]:
    """In the book's order. Each exercise ends on its reference, which later answers may call."""
    found = []
    for exercise in exercises.of_chapter(chapter):
        written = [answer["code"] for answer in ANSWERS if answer["exercise"] == exercise.name]
        found += [(exercise.name, code) for code in [*written, exercise.solution]]
    return found


def report(what: str, seconds: list[float], target: float) -> None:
    median, slowest = statistics.median(seconds), max(seconds)
    within = f"{sum(taken <= target for taken in seconds)} of {len(seconds)} within {target} s"
    print(f"{what:<16}median {median:.2f} s, slowest {slowest:.2f} s, {within}")


def main(site: Path) -> None:
    if not (site / "editor").is_dir():
        sys.exit(f"{site} has no editors. Run course build, with npm installed.")
    first, later = [], []
    with serving(site) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print(
            f"Chromium {browser.version}, {os.cpu_count()} cores, load {psutil.getloadavg()[0]:.1f}"
        )
        for number, chapter in course.chapters().items():
            with browser.new_page() as page:
                page.goto(f"{address}/chapters/{chapter.stem}.html")
                page.evaluate("MathJax.startup.promise")
                seconds = [timed_check(page, name, code) for name, code in answers(number)]
            first += seconds[:1]
            later += seconds[1:]
    report("first verdict", first, target=5)
    report("later verdicts", later, target=1)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "_build/html")
