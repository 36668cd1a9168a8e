"""Plays a project in a window, and prints the held actions and the UI's texts whenever they change."""

import sys
from pathlib import Path

from PySide6.QtCore import QTimer

from doorsmith.backends.qt.application import application
from doorsmith.backends.qt.game_widget import GameWidget
from doorsmith.banks.open_game import open_game
from doorsmith.presentation.shapes import TextShape
from doorsmith.run import Run

app = application()
window = GameWidget(Run(open_game(Path(sys.argv[1]))))
printed = [""]


def report():
    if window.isActiveWindow() and window.run.game.tick:
        shapes = window.presenter.frame(window.screen_size()).ui.shapes
        texts = [shape.text for shape in shapes if isinstance(shape, TextShape)]
        line = " ".join([*texts, *sorted(window.run.game.input.held)])
        if line != printed[-1]:
            printed.append(line)
            sys.stdout.buffer.write(f"{line}\n".encode())
            sys.stdout.flush()


timer = QTimer(interval=10, timeout=report)
timer.start()
window.start()
window.show()
app.exec()
