import pytest
from playwright.sync_api import expect

from tests.commands import program

# Loading Python takes far longer than Playwright's five seconds on a machine that is busy.
expect.set_options(timeout=60_000)


@pytest.fixture(scope="session", autouse=True)
def npm():
    return program("npm")


@pytest.fixture
def chapter_2(page, site):
    """A tab that is open at chapter 2, and in which no script may throw."""
    errors = []
    page.on("pageerror", errors.append)
    page.goto(f"{site}/chapters/02_cost.html")
    yield page
    assert errors == []
