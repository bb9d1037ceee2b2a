"""Time `course build` on a copy of the course: clean, then after each kind of edit.

Run: python benchmarks/build.py
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

ROOT = Path(__file__).resolve().parent.parent
NEW_CELL = "\n```{code-cell} ipython3\nprint(1)\n```\n"


def timed_build(what: str, course: Path) -> None:
    start, cpu = time.perf_counter(), _children_seconds()
    command = [sys.executable, "-m", "autograder", "build"]
    subprocess.run(command, cwd=course, check=True, capture_output=True)
    seconds, cpu = time.perf_counter() - start, _children_seconds() - cpu
    print(f"{what:<42}{seconds:6.1f} s {cpu:7.1f} s of processor time", flush=True)


def _children_seconds() -> float:
    times = psutil.Process().cpu_times()
    return times.children_user + times.children_system


def main() -> None:
    print(f"{os.cpu_count()} cores, load {psutil.getloadavg()[0]:.1f}")
    with TemporaryDirectory() as folder:
        course = Path(folder)
        for part in ("autograder", "chapters", "solutions"):
            shutil.copytree(ROOT / part, course / part)
        for part in ("_config.yml", "_toc.yml"):
            shutil.copy(ROOT / part, course)
        timed_build("clean", course)
        chapters = sorted((course / "chapters").glob("[0-9]*.md"))
        edits = [(chapters[0], "prose", "\nOne more sentence.\n")]
        for chapter, kind, text in edits + [(chapter, "code", NEW_CELL) for chapter in chapters]:
            chapter.write_text(chapter.read_text("utf-8") + text, "utf-8")
            timed_build(f"after editing {kind} in {chapter.stem}", course)


if __name__ == "__main__":
    main()
