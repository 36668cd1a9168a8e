"""The program of a shipped game. It plays the export in the folder `game` beside it."""

import argparse
import io
import json
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

from doorsmith.audio import open_device
from doorsmith.banks.build import Build
from doorsmith.banks.export import open_export
from doorsmith.banks.shipped import GAME_FOLDER, ICON_FILE
from doorsmith.core.files import read_bytes
from doorsmith.core.problems import InputError
from doorsmith.core.random_source import stable_hash
from doorsmith.model.tour import read_tour
from doorsmith.run import Run, print_notice
from doorsmith.save import FileStorage
from doorsmith.testing.bot import follow_tour


def main(home: Path, arguments: Sequence[str] | None = None) -> int:
    """`home` is the shipped folder. Returns the exit status: 0 fine, 1 damaged files or a failed tour."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(description="Plays the game.")
    parser.add_argument("--headless", action="store_true", help="run a tour with no window, as fast as it will go")
    parser.add_argument("--tour", type=Path, metavar="FILE", help="the tour to run")
    parser.add_argument("--saves", type=Path, metavar="DIR", help="the folder for saved games")
    parser.add_argument("--json", action="store_true", help="print the tour's result as one JSON object")
    options = parser.parse_args(arguments)
    if options.headless != bool(options.tour) or options.json > options.headless:
        parser.error("--headless and --tour go together, and --json needs both")
    try:
        build = open_export(home / GAME_FOLDER)
        if options.headless:
            return _tour(build, options.tour, options.saves, options.json)
        return _window(build, options.saves, home / ICON_FILE)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        if options.json:
            print(json.dumps({"ok": False, "problems": list(map(str, error.problems))}))
        return 1


def _window(build: Build, saves: Path | None, icon: Path) -> int:
    import platformdirs

    from doorsmith.qt.player import play_in_window

    name = build.game.name
    own = f"{re.sub('[^a-z0-9]+', '_', name.lower())[:60]}-{stable_hash(0, name):014x}"
    storage = FileStorage(saves or platformdirs.user_data_path("doorsmith", appauthor=False) / "games" / own)
    return play_in_window(Run(build, storage=storage, open_output=open_device, title=True), icon=icon)


def _tour(build: Build, tour: Path, saves: Path | None, as_json: bool) -> int:
    steps = read_tour(read_bytes(tour), str(tour))
    # Whatever scripts write goes to standard error, so that standard output is the result alone.
    with redirect_stdout(sys.stderr), Run(build, storage=FileStorage(saves) if saves else None) as run:
        run.stage.notices.on("*", print_notice)
        follow_tour(run, steps, str(tour))
        result = {"ok": True, "ticks": run.game.tick, "scene": run.stage.scene_id, "hash": run.state_hash()}
    words = "The tour passed: {ticks} ticks, ending in {scene}. State hash {hash}".format_map(result)
    print(json.dumps(result) if as_json else words)
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.executable).resolve().parent if getattr(sys, "frozen", False) else Path.cwd()))
