"""`python -m autograder` is the `course` command."""

from autograder.cli import main

main(prog_name="course")
