"""Builds the editor as an app that needs no Python, for the system that this runs on.

Run as `python packaging/freeze.py [DIR]`, with `doorsmith[ship]` installed. DIR is dist/ if not given.
It needs Node.js for the web engine, and on Linux and macOS micromamba, mamba or conda for the Windows player.
"""

import argparse
import platform
import shutil
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from types import ModuleType

import doorsmith
import doorsmith_editor
from doorsmith.core.console import run_command
from doorsmith_editor.exchange.exporters import plain
from doorsmith_editor.exchange.exporters.playable.freezing import freeze, modules_of
from doorsmith_editor.exchange.exporters.playable.notices import NOTICES_FILE
from doorsmith_editor.exchange.exporters.playable.player_build import built_player, player_archive
from doorsmith_editor.exchange.exporters.playable.targets import TARGETS
from doorsmith_editor.exchange.exporters.progress import SilentProgress
from doorsmith_editor.exchange.exporters.web.engine import BUNDLED_ENGINE, built_engine
from doorsmith_resources import FOLDER

HERE = Path(__file__).resolve().parent


def source_options(package: ModuleType) -> list[str]:
    """PyInstaller options that bundle the source files of a package and of all its sub-packages."""
    root = Path(package.__path__[0])
    folders = sorted({file.parent for file in root.rglob("*.py")})
    target = Path(*package.__name__.split("."))
    return [f"--add-data={folder / '*.py'}:{(target / folder.relative_to(root)).as_posix()}" for folder in folders]


def freeze_editor(into: Path) -> Path:
    """Build the editor, and return the app's folder."""
    with tempfile.TemporaryDirectory() as work:
        options = [f"--add-data={FOLDER}:doorsmith_resources", "--copy-metadata=doorsmith"]
        # A copy, since another export may clear it from the cache while PyInstaller runs.
        engine = shutil.copytree(built_engine(SilentProgress()), Path(work, BUNDLED_ENGINE))
        options.append(f"--add-data={engine}:{BUNDLED_ENGINE}")
        for target in TARGETS:
            # As an archive, so that PyInstaller neither merges its libraries with the editor's nor signs them again.
            name = f"{work}/{player_archive(target).removesuffix('.tar.gz')}"
            options.append(f"--add-data={shutil.make_archive(name, 'gztar', built_player(target, SilentProgress()))}:.")
        options += [
            f"--add-data={HERE.parent / name}:doorsmith_resources/manual"
            for name in ("README.md", "CHANGELOG.md", "LICENSE")
        ]
        options += [f"--add-data={HERE.parent / 'docs'}:doorsmith_resources/manual/docs"]
        options += [f"--paths={folder}" for folder in (Path(doorsmith_editor.__file__).parents[1], FOLDER.parent)]
        # Commands and panels are imported by name, when they are first used.
        options += [f"--hidden-import={module}" for module in modules_of("doorsmith_editor")]
        options += ["--collect-all=oxidd", "--hidden-import=qtawesome", "--collect-data=qtawesome"]
        options += ["--collect-submodules=fontTools.ttLib.tables"]
        # Tooltips and schemas quote the docstrings of fields, and the engine's words are gathered from its source.
        options += [option for package in (doorsmith, plain) for option in source_options(package)]
        if sys.platform == "darwin":
            options += ["--windowed", "--osx-bundle-identifier=org.doorsmith.editor"]
        app = freeze(HERE / "editor_main.py", "doorsmith", into, options)
    if sys.platform == "darwin":
        notices = (app / NOTICES_FILE).read_bytes()
        shutil.rmtree(app)
        app.mkdir()
        (into / "doorsmith.app").rename(app / "Doorsmith.app")
        (app / NOTICES_FILE).write_bytes(notices)
    elif sys.platform == "linux":
        shutil.copy(FOLDER / "icon.png", app / "doorsmith.png")
        shutil.copy(HERE / "doorsmith.desktop", app)
        shutil.copy(HERE / "add-to-menu.sh", app)
    shutil.copy(HERE.parent / "LICENSE", app)
    return app


def main() -> int:
    parser = argparse.ArgumentParser(description="Build the editor as an app that needs no Python.")
    parser.add_argument("folder", type=Path, nargs="?", default=HERE.parent / "dist", metavar="DIR")
    parser.add_argument("--archive", action="store_true", help="also pack it, for a release")
    options = parser.parse_args()
    app = freeze_editor(options.folder.resolve())
    print(f"Built {app}")
    if options.archive:
        name = f"doorsmith-{version('doorsmith')}-{platform.system()}-{platform.machine()}".lower()
        kind = "zip" if sys.platform == "win32" else "gztar"  # a zip would lose links, and the right to run
        print(f"Packed {shutil.make_archive(str(app.parent / name), kind, app.parent, app.name)}")
    return 0


if __name__ == "__main__":
    sys.exit(run_command(main))
