"""The checkout's .venv: made when it is missing or broken, and brought up to date when the pins change."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

_RUN_MODULES = "doorsmith_editor, numpy, pydantic, PIL.Image, PySide6"  # none needs a system library
_DEV_MODULES = "pytest, mypy"


class SetupError(Exception):
    """Set-up cannot go on. The message is for the person at the terminal."""


class CheckoutVenv:
    def __init__(self, checkout: Path) -> None:
        self.checkout = checkout
        self.folder = checkout / ".venv"
        self._constraints = checkout / "packaging" / "constraints.txt"
        self._home_file = self.folder / "bootstrap-home"

    def program(self, name: str) -> str:
        return str(self.folder / "Scripts" / f"{name}.exe" if os.name == "nt" else self.folder / "bin" / name)

    def is_ready(self, dev: bool) -> bool:
        """Whether the last install finished, and nothing that it depends on has changed since."""
        present = all(Path(self.program(name)).exists() for name in ("python", "doorsmith"))
        return present and _text(self._stamp(dev)) == self._fingerprint()

    def prepare(self, dev: bool) -> None:
        """`dev` adds the test and lint tools. Raises `SetupError`."""
        if self.is_ready(dev):
            return
        # A venv's scripts hold its absolute path, so one that was moved or copied here is of no use.
        reusable = _text(self._home_file) in (None, str(self.folder)) and self.succeeds("-m", "pip", "--version")
        if not (reusable and self._install(dev)):
            self.create()
            if not self._install(dev):
                raise SetupError(f"the packages were installed in {self.folder}, but cannot be imported.")
        self._home_file.write_text(str(self.folder), encoding="utf-8")
        for level in {False, dev}:
            self._stamp(level).write_text(self._fingerprint(), encoding="utf-8")

    def create(self) -> None:
        """Make an empty venv, in place of whatever is there."""
        print(f"Making {self.folder}", file=sys.stderr)
        try:
            venv.create(self.folder, clear=True, symlinks=os.name != "nt", with_pip=True)
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            raise SetupError(f"cannot make {self.folder}: {error}") from None

    def succeeds(self, *arguments: str) -> bool:
        """Run the venv's Python quietly."""
        try:
            return not subprocess.run([self.program("python"), *arguments], capture_output=True).returncode
        except OSError:
            return False

    def pip_install(self, *arguments: str) -> None:
        # pip talks on stderr, so that stdout holds only what the command itself prints.
        command = [self.program("python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        if subprocess.call([*command, "-c", str(self._constraints), *arguments], cwd=self.checkout, stdout=2):
            raise SetupError("pip could not install the packages; its reason is above. Run this again to retry.")

    def _install(self, dev: bool) -> bool:
        """False if what is installed does not work, as when an earlier install was cut off within a package."""
        print("Installing the pinned packages; the first time, this takes a minute or two", file=sys.stderr)
        for level in (False, True):
            self._stamp(level).unlink(missing_ok=True)
        # Constraints do not reach an isolated build, so the build tools are installed first, at their pins.
        self.pip_install("hatchling", "editables")
        self.pip_install("--no-build-isolation", "-e", ".[dev,ship]" if dev else ".[ship]")
        return self.succeeds("-c", f"import {_RUN_MODULES}, {_DEV_MODULES}" if dev else f"import {_RUN_MODULES}")

    def _stamp(self, dev: bool) -> Path:
        return self.folder / ("bootstrap-dev" if dev else "bootstrap-run")

    def _fingerprint(self) -> str:
        inputs = [
            os.fsencode(self.folder),
            self._constraints.read_bytes(),
            (self.checkout / "pyproject.toml").read_bytes(),
        ]
        return hashlib.sha256(b"\0".join(inputs)).hexdigest()


def _text(path: Path) -> str | None:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return None
