"""Getting a Python for Windows and its packages: downloaded, or on Windows those that Doorsmith runs on."""

import sys
import tarfile
import zipfile
from collections.abc import Iterator
from importlib.metadata import Distribution, PackageNotFoundError, distribution, distributions
from pathlib import Path
from typing import NamedTuple

import zstandard

from doorsmith.core.problems import InputError, Problem
from doorsmith_editor.exchange.exporters.downloads import conda_client, fetch_conda_packages, fetch_wheels, is_cached
from doorsmith_editor.exchange.exporters.playable.notices import Notice, python_notice
from doorsmith_editor.exchange.exporters.playable.targets import HOST
from doorsmith_editor.exchange.exporters.playable.windows.pins import PYTHON_PACKAGES, PYTHON_VERSION, WHEELS
from doorsmith_editor.exchange.exporters.progress import ExportProgress


class Parts(NamedTuple):
    """What the player is made from."""

    python: Path
    """The folder that holds pythonw.exe."""
    version: tuple[int, int]
    python_notices: list[Notice]
    packages: list[Distribution]


def missing_client() -> str | None:
    """What to install, if the parts must be downloaded and nothing here can do it."""
    if HOST == "windows" or conda_client() or all(map(is_cached, PYTHON_PACKAGES)):
        return None
    return (
        "A game for Windows needs a Python for Windows, which is downloaded once with micromamba, mamba or conda. "
        "Install one of them, and export again. The Doorsmith app needs none."
    )


def windows_parts(work: Path, progress: ExportProgress) -> Parts:
    """`work` is a folder to unpack into. Raises `InputError`."""
    return _installed_parts() if HOST == "windows" else _pinned_parts(work / "python", progress)


def _installed_parts() -> Parts:
    try:
        packages = [distribution(wheel.name) for wheel in WHEELS]
    except PackageNotFoundError as error:
        message = f"a playable game needs {error.name}. Run: {sys.executable} -m pip install {error.name}"
        raise InputError(Problem("no-player", "", "", message)) from None
    return Parts(Path(sys.base_prefix), sys.version_info[:2], [python_notice()], packages)


def _pinned_parts(python: Path, progress: ExportProgress) -> Parts:
    archives = fetch_conda_packages(PYTHON_PACKAGES, "win-64", progress)
    wheels = fetch_wheels(WHEELS, ".".join(map(str, PYTHON_VERSION)), "win_amd64", progress)
    notices = []
    for package, archive in zip(PYTHON_PACKAGES, archives, strict=True):
        licences = []
        for name, data in _conda_files(archive):
            progress.report("Unpacking Python")
            if name.startswith("info/licenses/") and not name.lower().endswith((".rtf", ".docx")):
                licences.append(data.decode(errors="replace").replace("\r\n", "\n"))
            elif name.endswith((".py", ".pyd", ".dll", ".exe")):
                (python / name).parent.mkdir(parents=True, exist_ok=True)
                (python / name).write_bytes(data)
        notices.append((f"{package.name} {package.version.partition('=')[0]}", "\n\n".join(licences)))
    return Parts(python, PYTHON_VERSION, notices, list(distributions(path=list(map(str, wheels)))))


def _conda_files(archive: Path) -> Iterator[tuple[str, bytes]]:
    """A .conda file is a zip of two compressed tar files: the package's files, and the facts about it."""
    with zipfile.ZipFile(archive) as outer:
        for name in outer.namelist():
            if name.endswith(".tar.zst"):
                stream = zstandard.ZstdDecompressor().stream_reader(outer.read(name))
                with tarfile.open(fileobj=stream, mode="r|") as tar:
                    for member in tar:
                        if member.isfile() and (file := tar.extractfile(member)):
                            yield member.name, file.read()
