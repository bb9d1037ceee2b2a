"""Run `course` as its users do."""

import json
import shutil
import subprocess
import sys

from autograder import course

COURSE = [sys.executable, "-P", "-m", "autograder"]


def run(*args, cwd, start=COURSE, succeeds=True, **options):
    """Return all that the command printed."""
    done = subprocess.run([*start, *args], cwd=cwd, capture_output=True, text=True, **options)
    output = done.stdout + done.stderr
    assert (done.returncode == 0) == succeeds, output
    assert "Traceback" not in output, output
    return output


def results(folder):
    return json.loads((folder / "results.json").read_bytes())


def copy_course(to):
    for part in ("autograder", "solutions", "chapters"):
        shutil.copytree(course.root() / part, to / part)
    for part in ("_toc.yml", "_config.yml", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(course.root() / part, to)
    return to
