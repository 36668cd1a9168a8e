"""The part of a web export that is the same for every game: Pyodide, the packages, the runtime and the page's code."""

import re
import sys
import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import doorsmith
from doorsmith.core.problems import file_error
from doorsmith_editor.exchange.exporters.cache_folder import cache_folder, digest, keep_newest
from doorsmith_editor.exchange.exporters.downloads import fetch_npm_package, fetch_wheels
from doorsmith_editor.exchange.exporters.playable.notices import NOTICES_FILE
from doorsmith_editor.exchange.exporters.progress import ExportProgress
from doorsmith_editor.exchange.exporters.web import pins
from doorsmith_editor.exchange.exporters.web.archives import unzipped
from doorsmith_editor.exchange.exporters.web.bytecode import PYODIDE_SIDE, compiled_zip, pyodide_files
from doorsmith_editor.exchange.exporters.web.notices import web_notices

BUNDLED_ENGINE = "web-engine"
"""The folder in which the frozen editor carries a ready engine."""

_RUNTIME = Path(doorsmith.__file__).parent
_PAGE = _RUNTIME / "backends" / "web" / "page"
_SETUP_MODULE = "doorsmith_web_setup.py"
_PYODIDE_FILES = {
    # Not every server knows that .mjs is JavaScript, and a browser refuses a module of another type.
    "pyodide.js": "pyodide.mjs",
    "pyodide.asm.js": "pyodide.asm.mjs",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "pyodide-lock.json": "pyodide-lock.json",
}
_UNUSED = re.compile(
    r"/tests/|_tests\.|^numpy/(f2py|_pyinstaller|conftest|random/_examples)|^pydantic/(v1/|mypy)|^doorsmith/backends/qt"
    r"|^doorsmith/model/io/aseprite/"
)

Files = Mapping[str, bytes]


def built_engine(progress: ExportProgress) -> Path:
    """The engine's folder, made first if it is not in the cache. Raises `InputError`."""
    if bundle := getattr(sys, "_MEIPASS", None):
        return Path(bundle, BUNDLED_ENGINE)
    try:
        recipe = digest(_read_files(Path(__file__).parent, "[!_]*.*"), _read_files(PYODIDE_SIDE, "*.*"))
        sources = {f"doorsmith/{name}": data for name, data in _read_files(_RUNTIME, "**/*.py").items()}
        sources = {name: data for name, data in sources.items() if not _UNUSED.search(name)}
        page = _read_files(_PAGE, "*.*")
        build = partial(_build_engine, recipe, sources, page, progress)
        return _cached("web-engines", digest(recipe, sources, page), build)
    except OSError as error:
        raise file_error(error.filename or "the web engine", error, "write") from error


def read_engine(progress: ExportProgress) -> dict[str, bytes]:
    """The engine's files. Raises `InputError`."""
    return _read_files(built_engine(progress), "**/*.*")


def _build_engine(recipe: str, sources: Files, page: Files, progress: ExportProgress) -> Files:
    pyodide = pyodide_files(fetch_npm_package(pins.PYODIDE, progress))
    libraries = _cached("web-libraries", recipe, partial(_build_libraries, pyodide, progress))
    setup = {_SETUP_MODULE: (PYODIDE_SIDE / _SETUP_MODULE).read_bytes()}
    runtime = compiled_zip({**sources, **setup}, pyodide, progress, "Compiling the runtime for browsers")
    return {**_read_files(libraries, "**/*.*"), **page, "doorsmith.zip": runtime}


def _build_libraries(pyodide: Files, progress: ExportProgress) -> Files:
    """These take most of the time, and change only with the pins."""
    wheels = [
        unzipped(file.read_bytes()) for file in fetch_wheels(pins.WHEELS, pins.PYTHON_VERSION, pins.PLATFORM, progress)
    ]
    packages = {
        name: data
        for wheel in wheels
        for name, data in wheel.items()
        if name.endswith((".py", ".so")) and not _UNUSED.search(name)
    }
    text = "Compiling Python's libraries for browsers. This takes a minute, once"
    return {
        **{f"pyodide/{name}": pyodide[original] for name, original in _PYODIDE_FILES.items()},
        "pyodide/python_stdlib.zip": compiled_zip(unzipped(pyodide["python_stdlib.zip"]), pyodide, progress, text),
        "packages.zip": compiled_zip(packages, pyodide, progress, text),
        NOTICES_FILE: web_notices(wheels).encode(),
    }


def _cached(kind: str, key: str, build: Callable[[], Files]) -> Path:
    folder = cache_folder(kind) / key
    if not folder.is_dir():
        files = build()
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent.parent, ignore_cleanup_errors=True) as work:
            for name, data in files.items():
                (file := Path(work, key, name)).parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(data)
            if not folder.is_dir():  # another export may have got there first
                Path(work, key).rename(folder)
        keep_newest(folder.parent, 2)
    return folder


def _read_files(folder: Path, pattern: str) -> dict[str, bytes]:
    files = (path for path in sorted(folder.glob(pattern)) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
