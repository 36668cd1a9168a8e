"""Collecting the licences of everything that a program includes."""

import ast
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution, packages_distributions
from pathlib import Path

NOTICES_FILE = "THIRD-PARTY-NOTICES.txt"

_PREAMBLE = """This program includes the software below, each part under its own licence.

Qt and PySide6 are used unchanged, under the GNU Lesser General Public License, version 3. They are separate
libraries in this program's folder, and you may replace them with your own builds. Their source code is at
https://download.qt.io/official_releases/ and the notices of the code within Qt are at
https://doc.qt.io/qt-6/licenses-used-in-qt.html
"""
_LICENCES = Path(__file__).with_name("licences")
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_SDL_ADD_ON = re.compile(r"/SDL2_\w+/")

Notice = tuple[str, str]
"""A title and a text."""


def notices_text(sections: Iterable[Notice], preamble: str = _PREAMBLE, licences: Path = _LICENCES) -> str:
    """The text of a notices file. `licences` is a folder of those that the packages themselves do not hold."""
    own = [(path.stem, _text(path)) for path in sorted(licences.iterdir())]
    rule = "=" * 79
    return preamble + "".join(f"\n{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in (*sections, *own))


def frozen_notices(work: Path, program: Path) -> Iterator[Notice]:
    """The notices of a frozen program. `work` is the folder where PyInstaller left its lists of modules and files."""
    modules, files = (ast.literal_eval((work / f"{name}-00.toc").read_text("utf-8"))[-1] for name in ("PYZ", "COLLECT"))
    present = {path.name for path in program.rglob("*")}
    files = [entry for entry in files if Path(entry[0]).name in present]
    tops = {re.split(r"[./\\]", name)[0] for name, *_ in (*modules, *files)}
    owners = packages_distributions()
    names = {"doorsmith", "pyinstaller", *(owner.lower() for top in tops for owner in owners.get(top, ()))}
    yield python_notice()
    yield from (package_notice(distribution(name)) for name in sorted(names))
    yield from _system_libraries([Path(source) for _, source, kind in files if kind == "BINARY"])


def python_notice() -> Notice:
    """The notice of the Python that is running."""
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    found = (_text(file) for folder in folders for file in sorted(folder.glob("LICENSE*.txt")))
    return f"Python {sys.version.split()[0]}", next(found, "See https://docs.python.org/3/license.html")


def package_notice(package: Distribution) -> Notice:
    about = package.metadata.json
    files = [file for file in package.files or () if ".dist-info" in file.parts[0] and _LICENCE_FILE.search(str(file))]
    texts = [str(about.get("license_expression") or about.get("license") or "")]
    texts += [file.read_binary().decode(errors="replace") for file in files if not _SDL_ADD_ON.search(str(file))]
    return f"{package.name} {package.version}", "\n\n".join(texts).replace("\r\n", "\n")


def _system_libraries(binaries: list[Path]) -> Iterator[Notice]:
    """The notices of libraries that came from the system. Their texts are found only on Debian-based systems."""
    libraries = sorted(path for path in binaries if not {"site-packages", "dist-packages"} & set(path.parts))
    yield "Libraries of the system that this was built on", "\n".join(path.name for path in libraries)
    if libraries and shutil.which("dpkg-query"):
        patterns = [f"*/{path.parent.name}/{path.name}" for path in libraries]
        found = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
        notes = {name: Path("/usr/share/doc", name, "copyright") for name in re.findall(r"(?m)^([\w.+-]+):", found)}
        texts = {name: _text(path) for name, path in sorted(notes.items()) if path.is_file()}
        yield from texts.items()
        for cited in sorted(set(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", "\n".join(texts.values())))):
            if Path(cited).is_file():
                yield cited, _text(Path(cited))


def _text(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")
