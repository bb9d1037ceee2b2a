"""Pyodide, NumPy and CodeMirror: fetched once through npm and pip, and kept in the user's cache."""

import hashlib
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_cache_path

from autograder.publish.folder import read_files

_RECIPE = Path(__file__).with_name("runtime")
_PLATFORM = ("--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32")
# Some web servers do not know that .mjs is JavaScript, and then browsers refuse to run it.
_PYODIDE = {
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "pyodide-lock.json": "pyodide-lock.json",
    "python_stdlib.zip": "python_stdlib.zip",
}
# Seconds. With no retries, a build without a network does not hang about.
_SILENCE, _LONGEST = 15, 900


class Unavailable(Exception):
    """The runtime is not in the cache and could not be fetched. The text says why."""


def runtime() -> Path:
    """The folder of files that the site serves. It is whole, or it is not there."""
    recipe = repr((read_files(_RECIPE), _PLATFORM, _PYODIDE)).encode()
    cache = user_cache_path("linear-regression-course", appauthor=False)
    folder = cache / f"runtime-{hashlib.sha256(recipe).hexdigest()[:12]}"
    if folder.is_dir():
        return folder
    npm = shutil.which("npm")
    if npm is None:
        raise Unavailable("npm, which comes with Node.js, is not installed")
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / "lock"), TemporaryDirectory(dir=cache) as scratch:
            # Another build may have fetched it while this one waited for the lock.
            if not folder.is_dir():
                _fetch(npm, Path(scratch)).rename(folder)
    except OSError as error:
        raise Unavailable(f"{cache} could not be filled ({error.strerror})") from error
    return folder


def _fetch(npm: str, work: Path) -> Path:
    shutil.copytree(_RECIPE, work, dirs_exist_ok=True)
    served = work / "served"
    install = [npm, "install", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]
    install += ["--fetch-retries=0", f"--fetch-timeout={_SILENCE * 1000}"]
    _run(install, work, "npm could not fetch Pyodide and CodeMirror")
    _run([npm, "run", "bundle"], work, "esbuild could not bundle CodeMirror")
    download = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    download += [*_PLATFORM, "--retries=0", f"--timeout={_SILENCE}", "--no-input"]
    _run([*download, "-r", "requirements.txt", "-d", "served"], work, "pip could not fetch NumPy")
    for name, served_name in _PYODIDE.items():
        shutil.copyfile(work / "node_modules/pyodide" / name, served / served_name)
    (served / "LICENCES.txt").write_text(_licences(work), "utf-8")
    return served


def _run(command: list[str], work: Path, failure: str) -> None:
    try:
        subprocess.run(command, cwd=work, capture_output=True, check=True, timeout=_LONGEST)
    except subprocess.TimeoutExpired as error:
        raise Unavailable(f"{failure} (it took over {_LONGEST // 60} minutes)") from error
    except subprocess.CalledProcessError as error:
        lines = error.stderr.decode(errors="replace").splitlines()
        said = next((line for line in lines if "error" in line.lower()), "no message")
        raise Unavailable(f"{failure} ({said.strip()})") from error


def _licences(work: Path) -> str:
    """One text with the licence of everything served. Pyodide's package comes without its own."""
    texts = {file.stem: file.read_text("utf-8") for file in sorted(work.glob("licences/*.txt"))}
    (wheel,) = work.glob("served/*.whl")
    release = wheel.name.partition("-cp")[0]
    numpy = zipfile.Path(wheel, f"{release}.dist-info/licenses/LICENSE.txt")
    texts[f"{release} (its wheel holds the licences of its parts)"] = numpy.read_text("utf-8")
    for name, version in json.loads((work / "package.json").read_bytes())["dependencies"].items():
        for file in (work / "node_modules" / name).glob("LICENSE"):
            texts[f"{name} {version} (in codemirror.js)"] = file.read_text("utf-8")
    return "\n\n".join(f"{title}\n{'=' * 79}\n\n{text}" for title, text in texts.items())
