"""The entry point of a shipped game. It plays the export in the folder `game` beside it."""

import argparse
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from doorsmith.audio import open_device
from doorsmith.banks.build import Build
from doorsmith.banks.export import open_export
from doorsmith.banks.shipped_files import GAME_FOLDER, ICON_FILE
from doorsmith.core.console import run_command
from doorsmith.host import desktop_host
from doorsmith.run import Run
from doorsmith.save import FileStorage
from doorsmith.scenes.savegames.folder import options_folder, save_folder
from doorsmith.testing.reports import report_tour


def main(home: Path, arguments: Sequence[str] | None = None) -> int:
    """`home` is the shipped folder. Returns the exit status: 0 fine, 1 damaged files or a failed tour."""
    return run_command(lambda: _play(home, arguments))


def _play(home: Path, arguments: Sequence[str] | None) -> int:
    parser = argparse.ArgumentParser(description="Plays the game.")
    parser.add_argument("--headless", action="store_true", help="run a tour with no window, as fast as it will go")
    parser.add_argument("--tour", type=Path, metavar="FILE", help="the tour to run")
    parser.add_argument("--saves", type=Path, metavar="DIR", help="the folder for saved games")
    parser.add_argument("--json", action="store_true", help="print the tour's result as one JSON object")
    options = parser.parse_args(arguments)
    if options.headless != bool(options.tour) or options.json > options.headless:
        parser.error("--headless and --tour go together, and --json needs both")
    if not options.headless:
        return _window(open_export(home / GAME_FOLDER), options.saves, home / ICON_FILE)
    report_tour(lambda: open_export(home / GAME_FOLDER), options.tour, options.saves, options.json)
    return 0


def _window(build: Build, saves: Path | None, icon: Path) -> int:
    import platformdirs

    from doorsmith.backends.qt.game_window import play_in_window

    games = platformdirs.user_data_path("doorsmith", appauthor=False) / "games"
    folder = saves or save_folder(games, build.game, _file_name)
    options = FileStorage(options_folder(folder, is_default=saves is None))
    host = desktop_host(FileStorage(folder), open_device, options_storage=options)
    return play_in_window(Run(build, host=host, title=True), icon=icon)


def _file_name(name: str) -> str:
    return re.sub("[^a-z0-9]+", "_", name.lower())[:60]


if __name__ == "__main__":
    sys.exit(main(Path(sys.executable).resolve().parent if getattr(sys, "frozen", False) else Path.cwd()))
