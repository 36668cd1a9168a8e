"""Fetching pinned packages into the user's cache.

The user's own pip, npm and conda fetch them, so their mirrors and proxies apply, and no address is written here.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from doorsmith.core.problems import InputError, Problem, file_error
from doorsmith_editor.exchange.exporters.cache_folder import cache_folder
from doorsmith_editor.exchange.exporters.progress import ExportProgress

_LOG_LINES = 4
_PIP_OPTIONS = ("--no-deps", "--only-binary=:all:", "--retries=1", "--no-input", "--disable-pip-version-check")
_NPM_OPTIONS = ("--ignore-scripts", "--fetch-retries=1", "--fetch-retry-mintimeout=1000", "--loglevel=error")
_CONDA_CLIENTS = ("micromamba", "mamba", "conda")
_CONDA_OPTIONS = ("--yes", "--download-only", "--no-deps", "--override-channels", "--channel=conda-forge")


class Wheel(NamedTuple):
    """A package, and the hash of its one file."""

    name: str
    version: str
    sha256: str


class NpmPackage(Wheel):
    """The same, for npm."""


class CondaPackage(Wheel):
    """The same, for conda-forge. Its version names the build too, as in "1.0=h0ad9c76_1"."""


def fetch_wheels(wheels: Sequence[Wheel], python_version: str, platform: str, progress: ExportProgress) -> list[Path]:
    """Each wheel's file, for that Python and platform tag. Raises `InputError`."""

    def command(wheel: Wheel) -> list[str]:
        target = (f"--python-version={python_version}", f"--platform={platform}")
        return [*_pip(), "download", *_PIP_OPTIONS, *target, f"{wheel.name}=={wheel.version}"]

    return fetch_pinned(wheels, command, progress)


def fetch_npm_package(package: NpmPackage, progress: ExportProgress) -> Path:
    """The package's .tgz. Raises `InputError`."""

    def command(package: Wheel) -> list[str]:
        return [find_tool("npm", "Node.js"), "pack", *_NPM_OPTIONS, f"{package.name}@{package.version}"]

    return fetch_pinned([package], command, progress)[0]


def fetch_conda_packages(packages: Sequence[CondaPackage], platform: str, progress: ExportProgress) -> list[Path]:
    """Each package's .conda file, for a platform such as "win-64". Raises `InputError`."""
    try:
        files = {package: _file_with_hash(_folder_of(package), package.sha256) for package in packages}
        # One call for them all, since the client first downloads the channel's whole index.
        if missing := [package for package, file in files.items() if file is None]:
            client = conda_client() or find_tool("micromamba", "micromamba, mamba or conda")
            specs = [f"{package.name}={package.version}" for package in missing]
            with _work_folder() as work:
                command = [client, "create", *_CONDA_OPTIONS, "--prefix", str(work / "env"), *specs]
                settings = {"CONDA_SUBDIR": platform, "CONDA_PKGS_DIRS": str(work), "CONDA_REGISTER_ENVS": "false"}
                title = f"{_title(missing[0])} for {platform}"
                _run_client(command, work, title, progress, environment=settings)
                files |= {package: _keep(package, work, "*.conda") for package in missing}
    except OSError as error:
        raise file_error(error.filename or cache_folder("downloads"), error, "write") from error
    return [file for file in files.values() if file]


def conda_client() -> str | None:
    """The path of micromamba, mamba or conda. In a shell they are often functions, which set these variables."""
    names = (*_CONDA_CLIENTS, os.environ.get("MAMBA_EXE"), os.environ.get("CONDA_EXE"))
    return next((path for name in names if name and (path := shutil.which(name))), None)


def is_cached(package: Wheel) -> bool:
    """Whether it was fetched before. This is quick, as it does not read the file."""
    return _folder_of(package).is_dir()


def fetch_pinned(
    packages: Sequence[Wheel], command: Callable[[Wheel], list[str]], progress: ExportProgress
) -> list[Path]:
    """Each package's file in the cache. `command` downloads one into the current folder. Raises `InputError`."""
    files = []
    for index, package in enumerate(packages):
        folder = _folder_of(package)
        try:
            if (file := _file_with_hash(folder, package.sha256)) is None:
                with _work_folder() as work:
                    _run_client(command(package), work, _title(package), progress, index / len(packages))
                    file = _keep(package, work)
        except OSError as error:
            raise file_error(error.filename or folder, error, "write") from error
        files.append(file)
    return files


def find_tool(name: str, comes_with: str) -> str:
    """The path of a program. Raises `InputError`, which says what to install."""
    if path := shutil.which(name):
        return path
    message = f"this export needs {name} once, and it is not installed. Install {comes_with}, and export again"
    raise InputError(Problem("no-client", "", "", message))


def run_tool(
    command: Sequence[str],
    folder: Path,
    progress: ExportProgress,
    text: str,
    share: float | None = None,
    environment: Mapping[str, str] | None = None,
) -> str | None:
    """Run a program in a folder, reporting `text` meanwhile. Gives what it said of a failure, or else None."""
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd=folder,
            env={**os.environ, **(environment or {})},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        try:
            while process.returncode is None:
                progress.report(text, share)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.2)
        finally:
            process.kill()
            process.wait()
        if not process.returncode:
            return None
        log.seek(0)
        lines = log.read().decode(errors="replace").strip().splitlines()
        # Mamba follows the cause with general advice.
        start = next((index for index, line in enumerate(lines) if line.startswith("critical ")), -_LOG_LINES)
        return "\n".join(lines[start:][:_LOG_LINES])


def _folder_of(package: Wheel) -> Path:
    return cache_folder("downloads") / package.sha256[:32]


def _title(package: Wheel) -> str:
    return f"{package.name} {package.version.partition('=')[0]}"


@contextmanager
def _work_folder() -> Iterator[Path]:
    (downloads := cache_folder("downloads")).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=downloads, ignore_cleanup_errors=True) as work:
        yield Path(work)


def _run_client(
    command: list[str],
    work: Path,
    title: str,
    progress: ExportProgress,
    share: float | None = None,
    environment: Mapping[str, str] | None = None,
) -> None:
    if (output := run_tool(command, work, progress, f"Downloading {title}, once", share, environment)) is not None:
        message = f"{title} could not be downloaded. Connect to the internet and export again; it is needed once"
        raise InputError(Problem("download-failed", "", "", f"{message}. The client said:\n{output}"))


def _keep(package: Wheel, work: Path, pattern: str = "*") -> Path:
    """Move a package's file from the folder of a download into the cache."""
    if (file := _file_with_hash(work, package.sha256, pattern)) is None:
        message = f"the download of {_title(package)} is not the file that Doorsmith pins, so it was not used"
        raise InputError(Problem("bad-checksum", "", "", f"{message}. Check your package mirror, and export again"))
    (folder := _folder_of(package)).mkdir(exist_ok=True)
    return file.replace(folder / file.name)


def _file_with_hash(folder: Path, sha256: str, pattern: str = "*") -> Path | None:
    files = (path for path in folder.rglob(pattern) if path.is_file())
    return next((path for path in files if hashlib.sha256(path.read_bytes()).hexdigest() == sha256), None)


def _pip() -> list[str]:
    if not getattr(sys, "frozen", False) and find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    return [find_tool("pip", "Python with pip")]
