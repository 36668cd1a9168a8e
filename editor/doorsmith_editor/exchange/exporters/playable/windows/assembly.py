"""Putting the Windows player together.

    player.exe              a launcher, which passes its arguments and its pipes on to...
    _internal/player.exe    ...Python without a console, beside its libraries and the packages

Python itself cannot be the program, since it would take the game's options for its own.
"""

import marshal
import sys
import warnings
import zipfile
from importlib.metadata import Distribution, distribution
from importlib.util import MAGIC_NUMBER
from pathlib import Path

from doorsmith_editor.exchange.exporters.playable.notices import NOTICES_FILE, notices_text, package_notice
from doorsmith_editor.exchange.exporters.playable.player_contents import PLAYER
from doorsmith_editor.exchange.exporters.playable.windows.parts import Parts
from doorsmith_editor.exchange.exporters.playable.windows.programs import INTERNAL, START_MODULE
from doorsmith_editor.exchange.exporters.playable.windows.selection import (
    PACKAGE_FOLDER,
    STANDARD_LIBRARY,
    package_files,
    python_files,
    runtime_files,
    without_unused_libraries,
)
from doorsmith_editor.exchange.exporters.progress import ExportProgress

_LIBRARY_ZIP = "library.zip"
_SITE_HOOK = f"import {START_MODULE}\n{START_MODULE}.start_launcher_if_skipped()\n"


def assemble_player(parts: Parts, folder: Path, progress: ExportProgress) -> None:
    """Write the player as a new folder."""
    progress.report("Putting the player together, once")
    files = python_files(parts.python) | package_files(parts.packages) | runtime_files()
    files[f"{PLAYER}.exe"] = (parts.python / "pythonw.exe").read_bytes
    files[f"{PACKAGE_FOLDER}/{START_MODULE}.py"] = Path(__file__).with_name(f"{START_MODULE}.py").read_bytes
    files[f"{PACKAGE_FOLDER}/sitecustomize.py"] = _SITE_HOOK.encode
    files = without_unused_libraries(files)
    (internal := folder / INTERNAL).mkdir(parents=True)
    can_compile = _can_compile_for(parts.version)
    with zipfile.ZipFile(internal / _LIBRARY_ZIP, "w") as library:
        for number, (name, read) in enumerate(files.items()):
            progress.report("Putting the player together, once", number / len(files))
            data = read()
            if can_compile and name.endswith(".py"):
                data = _bytecode(data, name.partition("/")[2])
                name += "c"
            # Source stays out of the zip, as Python would compile it again at every start.
            if can_compile and name.startswith(f"{STANDARD_LIBRARY}/"):
                library.writestr(zipfile.ZipInfo(name.partition("/")[2]), data, zipfile.ZIP_DEFLATED)
            else:
                (internal / name).parent.mkdir(parents=True, exist_ok=True)
                (internal / name).write_bytes(data)
    # With this file, Python ignores the registry and the environment, and so any other Python on the machine.
    path = (_LIBRARY_ZIP, STANDARD_LIBRARY, ".", PACKAGE_FOLDER, "import site")
    (internal / "python{}{}._pth".format(*parts.version)).write_bytes("\r\n".join(path).encode())
    (folder / f"{PLAYER}.exe").write_bytes(_launcher(parts.packages))
    packages = map(package_notice, [distribution("doorsmith"), *parts.packages])
    (folder / NOTICES_FILE).write_text(notices_text([*parts.python_notices, *packages]), "utf-8")


def _can_compile_for(version: tuple[int, int]) -> bool:
    return sys.implementation.name == "cpython" and sys.version_info[:2] == version


def _bytecode(source: bytes, name: str) -> bytes:
    """A .pyc file that stands in place of its source, and holds no path or time of this machine."""
    with warnings.catch_warnings(action="ignore"):
        code = compile(source, name, "exec", dont_inherit=True, optimize=0)
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def _launcher(packages: list[Distribution]) -> bytes:
    """distlib's launcher for programs with no console, which pip also uses."""
    files = (file for package in packages for file in package.files or ())
    return next(file for file in files if file.as_posix() == "distlib/w64.exe").read_binary()
