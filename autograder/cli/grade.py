import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from autograder.cli.common import choose_course

if TYPE_CHECKING:
    from autograder.classroom.options import Options
    from autograder.classroom.run import Track

_NEEDS = {"column": "gradebook", "out_of": "gradebook", "timezone": "due"}


@click.command()
@click.argument("submissions", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where the results go.  [default: grades/ and the name of the column or of SUBMISSIONS]",
)
@click.option(
    "--gradebook",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="CSV",
    help="The LMS's export, from which upload.csv is made.",
)
@click.option("--column", metavar="TITLE", help="The gradebook's column to fill.")
@click.option(
    "--out-of",
    type=click.FloatRange(0, 1e6, min_open=True),
    metavar="POINTS",
    help="The column's points, if the export does not say.",
)
@click.option("--chapter", type=int, metavar="N", help="The chapter that was set.")
@click.option("--due", metavar="TIME", help='Flag later work, as in "2031-03-04 23:59".')
@click.option("--timezone", metavar="ZONE", help="Of --due and the LMS, as in Europe/London.")
@click.option(
    "--late-penalty",
    type=click.IntRange(0, 100),
    default=0,
    metavar="PERCENT",
    help="Take this share of its score off late work.",
)
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Workers.  [default: all cores]")
@click.option("--no-sandbox", is_flag=True, help="Run students' code without confinement.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
def grade(no_sandbox: bool, **given: Any) -> None:
    """Grade a class.

    SUBMISSIONS is a download from Canvas, Moodle, Blackboard or Brightspace, a plain folder or
    zip, one notebook, or an nbgrader course directory.
    """
    for option, needed in _NEEDS.items():
        if given[option] and not given[needed]:
            raise click.UsageError(f"--{option.replace('_', '-')} needs --{needed}.")
    choose_course(given["submissions"])
    from autograder.classroom.lateness import Deadline
    from autograder.classroom.options import Options

    due, zone = given.pop("due"), given.pop("timezone")
    deadline = Deadline.parse(due, zone) if due else None
    run(Options(**given, deadline=deadline, sandbox="none" if no_sandbox else "strict"))


def run(options: "Options") -> None:
    """Grade with a progress bar, and print the summary."""
    from autograder.classroom.run import grade_class

    with _progress() as track:
        lines = grade_class(options, track)
    for line in lines:
        # A file's name must not be able to send commands to the terminal.
        printable = "".join(sign if sign.isprintable() else "?" for sign in line)
        click.echo(printable.encode(sys.stdout.encoding, "replace"))


@contextlib.contextmanager
def _progress() -> Iterator["Track"]:
    if not sys.stderr.isatty():
        yield iter
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        yield lambda submissions: bar.track(submissions, description="Grading")
