"""A game in a window of its own."""

import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QIcon

from doorsmith.banks.build import Build
from doorsmith.qt.application import application
from doorsmith.qt.game_widget import GameWidget
from doorsmith.run import Run, print_notice


def play_in_window(run: Run, whole_game: Callable[[], Build] | None = None, icon: Path | None = None) -> int:
    """Play until the window is closed, and give 1 if a script failed. Raises `InputError` if there is no display."""
    app, faults = application(), []

    def report(error: Exception) -> None:
        faults.append(error)
        print(f"error: {error}", file=sys.stderr)

    run.stage.notices.on("log", print_notice)
    window = GameWidget(run, whole_game)
    window.faulted.connect(report)
    window.setWindowTitle(run.stage.build.game.name)
    if icon:
        window.setWindowIcon(QIcon(str(icon)))
    window.resize(1152, 672)
    window.start()
    window.show()
    app.exec()
    window.stop()
    return 1 if faults else 0
