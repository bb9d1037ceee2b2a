"""The `--course` option. Every pytest run loads this module, so the plugin is loaded on demand."""

from pathlib import Path

import pytest

from autograder import course


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--course", action="store_true", help="check the course notebooks named")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("course"):
        course.prefer(Path.cwd())
        from autograder.plugin import NotebookFiles

        config.pluginmanager.register(NotebookFiles())
