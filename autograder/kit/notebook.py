"""What the kit does inside Jupyter besides `check`: the `%%needs` magic, and nbgrader's scores."""

import sys

from autograder.kit import checking


def needs(line: str, cell: str) -> None:
    """Run this cell once the exercises named after `%%needs` have answers."""
    shell = sys.modules["IPython"].get_ipython()
    statuses = {name: checking.verdict(name, shell.user_ns).status for name in line.split()}
    if missing := [name for name, status in statuses.items() if status == "missing"]:
        print(f"This cell needs your {' and '.join(missing)}. Answer above, then run it again.")
        return
    if wrong := [name for name, status in statuses.items() if status == "failed"]:
        print(f"What follows uses your {' and '.join(wrong)}, which check() does not pass yet.")
    # An error is shown and "Run all" goes on to the next exercise, but an interruption stops it.
    if isinstance(shell.run_cell(cell).error_in_exec, KeyboardInterrupt):
        raise KeyboardInterrupt


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    _shell.register_magic_function(needs, "cell")
