"""A game in a window of its own, for `doorsmith play` and shipped games."""

import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtGui import QIcon

from doorsmith.backends.qt.application import application
from doorsmith.backends.qt.game_widget import GameWidget
from doorsmith.banks.build import Build
from doorsmith.core.texts import named
from doorsmith.run import Run, print_notice


def play_in_window(
    run: Run, whole_game: Callable[[], Build] | None = None, icon: Path | None = None, language: str | None = None
) -> int:
    """Play until the window is closed, and give 1 if a script failed. Raises `InputError` if there is no display."""
    app = application()
    faults = []

    def report(error: Exception) -> None:
        faults.append(error)
        print(f"error: {error}", file=sys.stderr)

    run.context.notices.on("log", print_notice)
    window = GameWidget(run, whole_game)
    window.faulted.connect(report)
    presenter = window.presenter
    presenter.language.forced = language
    presenter.language.system = QLocale.system().uiLanguages()
    title = named(run.context.build.game.name, "title")
    presenter.on_language = lambda: window.setWindowTitle(presenter.translated(title))
    if icon:
        window.setWindowIcon(QIcon(str(icon)))
    width, height = run.context.build.game.display.resolution or (384, 224)
    scale = max(1, min(1280 // width, 720 // height))
    window.resize(width * scale, height * scale)
    window.quit_wanted.connect(window.close)
    window.start()
    (window.showFullScreen if window.presenter.wants_full_screen else window.show)()
    app.exec()
    window.stop()
    return 1 if faults else 0
