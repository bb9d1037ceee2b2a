"""Time `course grade` against nbgrader on the same notebooks, as whole commands. Linux only.

Run: python benchmarks/grading.py [--scale]
"""

import argparse
import contextlib
import json
import os
import select
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import classes
import psutil

CLASS = 300
REPEATS = 3
CORES = sorted(os.sched_getaffinity(0))
# nbgrader starts programs of its own environment by name.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

Students = Iterable[tuple[str, str, str]]


def timed(command: list[str | Path], cores: int, folder: Path) -> tuple[float, float]:
    """The seconds that a command takes, and the most megabytes that its processes hold at once.

    Memory is the proportional set size, which counts a page that processes share only once.
    """
    pinned = ["taskset", "-c", ",".join(map(str, CORES[:cores])), *command]
    start, peak = time.perf_counter(), 0
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(pinned, cwd=folder, stdout=log, stderr=log)
        while not _ends_within(process, 0.5):
            with contextlib.suppress(psutil.Error):
                family = [first := psutil.Process(process.pid), *first.children(recursive=True)]
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
    if process.returncode:
        sys.exit((folder / "log").read_text())
    return time.perf_counter() - start, peak / 1e6


def _ends_within(process: "subprocess.Popen[bytes]", seconds: float) -> bool:
    # `Popen.wait` with a timeout polls, which would add up to 50 ms.
    with open(os.pidfd_open(process.pid)) as handle:  # noqa: PTH123
        select.select([handle], [], [], seconds)
    return process.poll() is not None


def ours(work: Path, students: Students, cores: int, repeats: int = REPEATS) -> tuple[float, float]:
    with TemporaryDirectory(dir=work) as name:
        folder = Path(name)
        (folder / "class").mkdir()
        for student, _, text in students:
            (folder / "class" / f"{student}.ipynb").write_text(text)
        runs = [
            timed(["course", "grade", "class", "--out", f"out{k}"], cores, folder)
            for k in range(repeats)
        ]
        results = json.loads((folder / "out0" / "results.json").read_bytes())
        assert all(submission["status"] == "graded" for submission in results["submissions"])
    return statistics.median(seconds for seconds, _ in runs), max(peak for _, peak in runs)


def nbgrader(work: Path, students: Students) -> float:
    with TemporaryDirectory(dir=work) as name:
        folder = Path(shutil.copytree(work / "built" / "nbgrader", Path(name, "course")))
        timed(["nbgrader", "generate_assignment", "0*", "--force"], 1, folder)
        for student, stem, text in students:
            (folder / "submitted" / student / stem).mkdir(parents=True)
            (folder / "submitted" / student / stem / f"{stem}.ipynb").write_text(text)
        steps = ("autograde", "generate_feedback")
        return sum(timed(["nbgrader", step, "0*"], 1, folder)[0] for step in steps)


def compare(work: Path, notebooks: dict[str, classes.Notebook]) -> None:
    # Two runs with every chapter equally often give the cost of a notebook apart from start-up.
    few, more = len(notebooks), 4 * len(notebooks)
    short, long = (nbgrader(work, classes.students(notebooks, size)) for size in (few, more))
    each = (long - short) / (more - few)
    theirs = long + each * (CLASS - more)
    print(f"nbgrader: {short:.1f} s for {few}, {long:.1f} s for {more}, {each:.2f} s a notebook")
    print(f"nbgrader, {CLASS} notebooks, one core: {theirs:.0f} s by that line", flush=True)
    for label, cores, edit_all in [
        ("", 1, False),
        ("", 2, False),
        (", every cell edited", 1, True),
    ]:
        seconds, _ = ours(
            work, classes.students(notebooks, CLASS, edit_all), cores, 1 if edit_all else REPEATS
        )
        ratio = theirs / seconds
        print(f"course grade, {cores} core(s){label}: {seconds:.2f} s, {ratio:.0f}x", flush=True)
    one = list(classes.students(notebooks, 2))[1:]
    print(f"one notebook: nbgrader {nbgrader(work, one):.2f} s on one core", end="")
    print(*(f", course grade {ours(work, one, n, 5)[0]:.2f} s on {n}" for n in (1, 2)), sep="")
    print(f"course --help: {min(timed(['course', '--help'], 1, work)[0] for _ in range(5)):.2f} s")


def scale(work: Path, notebooks: dict[str, classes.Notebook]) -> None:
    for size, megabytes in [(300, 0), (3000, 0), (30000, 0), (3000, 2)]:
        seconds, peak = ours(work, classes.students(notebooks, size, megabytes=megabytes), 2, 1)
        print(
            f"{size} notebooks with {megabytes} MB of figures each, two cores: {seconds:.1f} s, "
            f"{1000 * seconds / size:.1f} ms each, at most {peak:.0f} MB",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", action="store_true", help="time larger classes; needs 7 GB")
    benchmark = scale if parser.parse_args().scale else compare
    with TemporaryDirectory() as temporary:
        built = Path(temporary, "built")
        subprocess.run(["course", "build", "--out", built], check=True, capture_output=True)
        benchmark(Path(temporary), classes.handed_in(built))
