"""A game in a window of its own."""

from collections.abc import Callable

from doorsmith.banks.build import Build
from doorsmith.qt.application import application
from doorsmith.qt.game_widget import GameWidget
from doorsmith.run import Run


def play_in_window(build: Build, whole_game: Callable[[], Build] | None = None) -> int:
    """Play until the window is closed. Raises `InputError` if there is no display, or the first bank is damaged."""
    app = application()
    window = GameWidget(Run(build), whole_game)
    window.setWindowTitle(build.game.name)
    window.resize(1152, 672)
    window.show()
    status = app.exec()
    window.stop()
    return status
