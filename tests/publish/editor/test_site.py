"""Fetching the runtime, and the build without it."""

import json
import socket
from pathlib import Path

import pytest

from autograder.publish.edition import Edition
from autograder.publish.editor import cache
from autograder.publish.editor.site import add_editors
from autograder.publish.folder import read_files, write_files


@pytest.fixture
def bare_site(tmp_path):
    pages = {f"chapters/{page.stem}.html": b"<head></head>" for page in Edition().pages}
    write_files(tmp_path / "html", pages)
    return tmp_path / "html"


@pytest.fixture
def refusal(bare_site, tmp_path, monkeypatch):
    """Try with an empty cache, see that nothing is left behind, and give the line that is said."""

    def attempt():
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        before = read_files(bare_site)
        line = add_editors(bare_site, Edition())
        assert read_files(bare_site) == before
        assert {path.name for path in tmp_path.glob("cache/linear-regression-course/*")} <= {"lock"}
        assert line.startswith("The site has no editors")
        assert "\n" not in line
        return line

    return attempt


def test_without_npm_the_site_is_left_as_it_is(refusal, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "npm, which comes with Node.js, is not installed" in refusal()


def test_without_a_network_the_site_is_left_as_it_is(refusal, tmp_path, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("npm_config_registry", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("npm_config_cache", str(tmp_path / "npm"))
        assert "npm could not fetch" in refusal()


def test_fetch_that_fails_half_way_leaves_no_cache(refusal, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    assert "pip could not fetch NumPy" in refusal()


def test_cache_that_cannot_be_written_does_not_stop_the_build(refusal, tmp_path):
    (tmp_path / "cache").touch()
    assert "could not be filled" in refusal()


def test_second_build_needs_no_npm_and_lists_only_its_own_chapters(bare_site, monkeypatch):
    cache.runtime()
    monkeypatch.setenv("PATH", "")
    assert add_editors(bare_site, Edition(through=2)) is None
    outline = json.loads((bare_site / "editor/course.json").read_bytes())
    assert [chapter["number"] for chapter in outline["chapters"]] == [1, 2]
    assert "load_ames" in outline["chapters"][1]["helpers"]
    assert "z_scores" not in outline["chapters"][1]["helpers"]


def test_site_carries_a_licence_for_all_that_it_serves(built):
    licences = (built / "html/editor/runtime/LICENCES.txt").read_text("utf-8").lower()
    recipe = json.loads(
        Path(cache.__file__).with_name("runtime").joinpath("package.json").read_bytes()
    )
    for name in [*recipe["dependencies"], "python", "numpy"]:
        assert f"\n{name}" in f"\n{licences}"
