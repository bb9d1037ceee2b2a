"""What the subcommands share."""

from pathlib import Path

import click

from autograder import course


def choose_course(submissions: Path | None = None) -> None:
    """Use the course in the current folder, if any, and say which. Call before other imports."""
    here = Path.cwd()
    # A student who hands in a whole copy of the course must not become the grader.
    if submissions is None or not here.is_relative_to(submissions.resolve()):
        course.prefer(here)
    click.echo(f"Using the course in {course.root()}", err=True)
