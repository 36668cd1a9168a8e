"""Runs the tests, or any Python command, on Python for Windows under Wine.

    .venv/bin/python packaging/wine.py test [PYTEST ARGUMENTS]
    .venv/bin/python packaging/wine.py python -m doorsmith_editor

It needs micromamba, and Debian's wine, wine64, fonts-wine and gcc-mingw-w64-x86-64-win32. The first run sets up the
folder that DOORSMITH_WINE names, or else one in the user's cache.
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path

import platformdirs

CHECKOUT = Path(__file__).resolve().parents[1]

_PYTHON = "3.11"  # 3.12 calls CopyFile2 and WMI, which Wine 8 lacks
_COMPILER = "x86_64-w64-mingw32-gcc"
# pip reads a requirement's markers for the system that it runs on, so it would miss colorama.
_TEST_PACKAGES = ("colorama", "distlib", "hypothesis", "lief", "pytest", "pytest-qt", "pytest-xdist")
_ICU_FUNCTIONS = """UCNV_FROM_U_CALLBACK_SUBSTITUTE UCNV_TO_U_CALLBACK_SUBSTITUTE ucnv_cbFromUWriteUChars
    ucnv_cbToUWriteUChars ucnv_close ucnv_countAvailable ucnv_fromUCountPending ucnv_fromUnicode ucnv_getAvailableName
    ucnv_getFromUCallBack ucnv_getMaxCharSize ucnv_getName ucnv_getStandardName ucnv_getToUCallBack ucnv_open ucnv_reset
    ucnv_setFromUCallBack ucnv_setToUCallBack ucnv_toUCountPending ucnv_toUnicode"""
# Windows has these libraries and Wine 8 does not. pydantic-core imports the first, and Qt the second.
_STAND_INS = {
    "bcryptprimitives": """
        #include <windows.h>
        #include <ntsecapi.h>
        __declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
    """,
    "icuuc": "".join(f"__declspec(dllexport) void *{name}(void) {{ return 0; }}\n" for name in _ICU_FUNCTIONS.split()),
}


class WineError(Exception):
    """The set-up failed. The message says why."""


class Wine:
    """A Wine prefix that Doorsmith runs in, and beside it a Python for Windows with the project's packages."""

    def __init__(self, folder: Path | None = None) -> None:
        default = platformdirs.user_cache_path("doorsmith", appauthor=False) / "wine"
        self.folder = Path(folder or os.environ.get("DOORSMITH_WINE") or default).resolve()
        self.prefix = self.folder / "prefix"
        self.python = self.folder / "python" / "python.exe"

    def environment(self) -> dict[str, str]:
        # NumPy needs Microsoft's ucrtbase.dll, which lies beside Python. The rest would open dialogs, or add menus.
        overrides = "mscoree=;mshtml=;winemenubuilder.exe=;winedbg.exe=;ucrtbase=n,b"
        ours = {"WINEPREFIX": str(self.prefix), "WINEDLLOVERRIDES": overrides, "WINEDEBUG": "-all"}
        return os.environ | ours | {"LC_ALL": "C.UTF-8"}  # or Wine cannot name files outside ASCII

    def make_prefix(self) -> None:
        """Make the prefix, unless it is there. It holds no Python. Raises `WineError`."""
        if _is_done(self.prefix, _STAND_INS):
            return
        self.prefix.mkdir(parents=True, exist_ok=True)
        hidden = self.environment() | {"DISPLAY": ""}
        _call(["wine", "winecfg", "-v", "win10"], hidden)
        _call(["wineserver", "--wait"], hidden)
        for name, source in _STAND_INS.items():
            library = self.prefix / f"drive_c/windows/system32/{name}.dll"
            _call([_COMPILER, "-shared", "-x", "c", "-", "-o", str(library), "-ladvapi32"], text=source)
        for font in Path("/usr/share/wine/fonts").glob("tahoma*.ttf"):  # the offscreen tests look only in this folder
            shutil.copy(font, self.prefix / "drive_c/windows/Fonts")
        _mark_done(self.prefix, _STAND_INS)

    def install_python(self) -> None:
        """Install Python and the pinned packages, unless they are there, and add this checkout. Raises `WineError`."""
        project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
        constraints = CHECKOUT / "packaging/constraints.txt"
        wanted = [*project["dependencies"], *_TEST_PACKAGES]
        home = self.python.parent
        packages = home / "Lib/site-packages"
        if not _is_done(home, recipe := (_PYTHON, wanted, constraints.read_text("utf-8"))):
            shutil.rmtree(home, ignore_errors=True)
            conda = ["micromamba", "create", "--yes", "--platform=win-64", "--override-channels", "-c", "conda-forge"]
            _call([*conda, "--always-copy", "--prefix", str(home), f"python={_PYTHON}"])
            shutil.rmtree(home / "lib", ignore_errors=True)  # on Linux it is made beside Lib, which it would hide
            pip = [sys.executable, "-m", "pip", "install", "--only-binary=:all:", "--platform=win_amd64"]
            _call([*pip, f"--python-version={_PYTHON}", f"--target={packages}", "-c", str(constraints), *wanted])
            _mark_done(home, recipe)
        # Given a colour profile, Qt 6.12 calls WcsCreateIccProfile, which Wine lacks.
        for profile in self.prefix.glob("drive_c/windows/system32/spool/drivers/color/*"):
            profile.unlink()
        sources = [windows_path(CHECKOUT / name) for name in ("runtime", "editor", "resources")]
        (packages / "doorsmith.pth").write_text("\n".join(sources), "utf-8")
        (about := packages / "doorsmith.dist-info").mkdir(exist_ok=True)
        (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: doorsmith\nVersion: {project['version']}\n")
        (about / "RECORD").touch()

    def run_python(self, arguments: Sequence[str]) -> int:
        """Run Python, and give its exit status."""
        # Under Wine, Python cannot start with a file for a standard stream, so they are all pipes.
        with subprocess.Popen(
            ["wine", str(self.python), "-u", *arguments],
            env=self.environment() | {"WINEPATH": windows_path(self.python.parent / "Library/bin")},  # for PyInstaller
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process:
            assert process.stdout
            while output := os.read(process.stdout.fileno(), 4096):
                sys.stdout.buffer.write(output)
                sys.stdout.buffer.flush()
        return process.returncode


def windows_path(path: Path) -> str:
    """A path as programs under Wine see it."""
    return "Z:" + str(path.resolve()).replace("/", "\\")


def _stamp(recipe: object) -> str:
    return f".done-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]}"


def _is_done(folder: Path, recipe: object) -> bool:
    return (folder / _stamp(recipe)).exists()


def _mark_done(folder: Path, recipe: object) -> None:
    (folder / _stamp(recipe)).touch()


def _call(command: list[str], environment: dict[str, str] | None = None, text: str = "") -> None:
    if not shutil.which(command[0]):
        raise WineError(f"{command[0]} is not installed")
    done = subprocess.run(command, env=environment, input=text, capture_output=True, text=True)
    if done.returncode:
        raise WineError(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", choices=("test", "python"))
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    wine = Wine()
    try:
        wine.make_prefix()
        wine.install_python()
    except (WineError, OSError) as error:
        print(f"Set-up failed: {error}", file=sys.stderr)
        return 1
    return wine.run_python(["-m", "pytest", *options.arguments] if options.command == "test" else options.arguments)


if __name__ == "__main__":
    sys.exit(main())
