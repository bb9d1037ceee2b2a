"""What the subcommands share."""

from pathlib import Path

import click

from autograder import course

out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="_build",
    show_default=True,
    help="The folder that holds the build.",
)


def choose_course(submissions: Path | None = None) -> None:
    """Use the course in the current folder, if any, and say which. Call before other imports."""
    here = Path.cwd()
    # A student who hands in a whole copy of the course must not become the grader.
    if submissions is None or not here.is_relative_to(submissions.resolve()):
        course.prefer(here)
    click.echo(f"Using the course in {course.root()}", err=True)
