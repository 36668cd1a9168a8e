"""Choosing the files of Python, of the packages and of the runtime that go into the Windows player."""

from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import Distribution
from pathlib import Path, PurePosixPath

import doorsmith
from doorsmith_editor.exchange.exporters.playable.player_contents import QT_IMAGE_PLUGINS, QT_MODULES, is_left_out
from doorsmith_editor.exchange.exporters.playable.windows.pe_files import imported_libraries

Reader = Callable[[], bytes]
Files = dict[str, Reader]
"""What reads each file, by its path in the player's _internal folder."""

STANDARD_LIBRARY = "Lib"
PACKAGE_FOLDER = "packages"

_NO_MODULES = {"test", "tests", "__pycache__", "site-packages"}
_QT_FILES = {
    "PySide6/__init__.py",
    "PySide6/_config.py",
    "PySide6/plugins/platforms/qwindows.dll",
    "PySide6/plugins/platforms/qoffscreen.dll",
    *(f"PySide6/{module}.pyd" for module in QT_MODULES),
    *(f"PySide6/plugins/imageformats/{plugin}.dll" for plugin in QT_IMAGE_PLUGINS),
}
# Nothing imports these. SDL is loaded by its path. Windows has its own C library, but Wine's is not enough for NumPy.
_ALSO_WANTED = ("sdl2.dll", "ucrtbase.dll")


def python_files(home: Path) -> Files:
    """The standard library, and all the DLLs. Conda keeps some of those in a folder of their own."""
    library = home / STANDARD_LIBRARY
    files: Files = {}
    for name, file in _files_under(library, "*.py"):
        if _is_wanted(name):
            files[f"{STANDARD_LIBRARY}/{name}"] = file.read_bytes
    for file in sorted(home.glob("DLLs/*.pyd")):
        if _is_wanted(file.name) and not file.name.startswith(("_test", "xx")):
            files[file.name] = file.read_bytes
    for folder in ("Library/bin", "DLLs", "."):
        for file in sorted((home / folder).glob("*.dll")):
            if not file.name.startswith("api-ms-"):  # only systems older than Windows 10 need these
                files[file.name] = file.read_bytes
    return files


def package_files(packages: Iterable[Distribution]) -> Files:
    """The packages' modules, and all their DLLs."""
    files: Files = {}
    for file in (file for package in packages for file in package.files or ()):
        name = file.as_posix()
        if file.parts[0] == "PySide6":
            wanted = name in _QT_FILES or file.match("PySide6/*.dll") or file.match("PySide6/support/*.py")
        else:
            # Of cffi, only _cffi_backend is used; and of distlib, only a launcher.
            is_code = file.suffix in (".py", ".pyd", ".dll")
            wanted = is_code and file.parts[0] not in ("..", "cffi", "distlib") and _is_wanted(name)
        if wanted:
            files[f"{PACKAGE_FOLDER}/{name}"] = file.read_binary
    return files


def runtime_files() -> Files:
    files = _files_under(Path(doorsmith.__file__).parent, "*.py")
    return {f"{PACKAGE_FOLDER}/doorsmith/{name}": file.read_bytes for name, file in files}


def without_unused_libraries(files: Files) -> Files:
    """Leave out each DLL that no program, module or plugin needs, directly or through another."""
    spare = {name for name in files if name.endswith(".dll") and "/plugins/" not in name}
    pending = [name for name in files if name.endswith((".exe", ".pyd", ".dll")) and name not in spare]
    wanted = set(_ALSO_WANTED)
    while pending:
        wanted |= imported_libraries(files[pending.pop()]())
        found = {name for name in spare if PurePosixPath(name).name.lower() in wanted}
        spare -= found
        pending += found
    return {name: read for name, read in files.items() if name not in spare}


def _files_under(folder: Path, pattern: str) -> Iterator[tuple[str, Path]]:
    for child in sorted(folder.iterdir()):
        if child.is_dir() and child.name not in _NO_MODULES:
            yield from ((f"{child.name}/{name}", file) for name, file in _files_under(child, pattern))
        elif child.match(pattern):
            yield child.name, child


def _is_wanted(name: str) -> bool:
    *packages, file = name.split("/")
    module = ".".join([*packages, file.partition(".")[0]])
    return not (is_left_out(module) or _NO_MODULES.intersection(packages) or module.endswith((".conftest", "_tests")))
