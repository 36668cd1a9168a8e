"""A staged moment of a game, drawn by the Qt back end, to set beside a page's."""

import numpy as np
from PySide6.QtGui import QImage, QPainter

from doorsmith.backends.qt.backend import QtBackend
from doorsmith.banks.open_game import open_game
from doorsmith.host import threadless_host
from doorsmith.presentation.game_presenter import GamePresenter
from doorsmith.run import Run

SIZE = (1280, 720)
STAGE = """
from doorsmith.run import Run
from doorsmith.scenes.start_options import StartOptions
from doorsmith.model.project.tour import read_tour
from doorsmith.testing.bot import follow_tour
staged = Run(presenter.run.context.build, host=presenter.run.context.host, start_options=StartOptions(scene={scene!r}))
presenter.replace_run(staged)
follow_tour(staged, read_tour({tour!r}.encode(), "tour"), "tour")
presenter.messages.clear()
presenter.advance = lambda seconds: None
{then}
"""


def qt_picture(project, code):
    """Gives the picture, and the parts of it that hold text."""
    backend = QtBackend()
    presenter = GamePresenter(Run(open_game(project), host=threadless_host(can_quit=False)), backend)
    presenter.start()
    exec(code, {"presenter": presenter})
    frame = presenter.frame(SIZE)
    image = QImage(*SIZE, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        backend.draw_scene(painter, frame.backdrop, frame.scene)
        backend.draw_ui(painter, frame.ui)
    presenter.close()
    has_text = np.zeros(SIZE[::-1], bool)
    for shape in frame.ui.shapes:
        if getattr(shape, "text", ""):
            x, y, width, height = (
                max(0, round(each)) for each in frame.ui.transform.to_screen(shape.rect.expanded(14))
            )
            has_text[y : y + height, x : x + width] = True
    return np.frombuffer(image.constBits(), np.uint8).reshape(*SIZE[::-1], 4)[..., 2::-1].astype(int), has_text
