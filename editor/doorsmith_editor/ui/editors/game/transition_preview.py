"""The preview in the Game tab's Transition section."""

from PySide6.QtCore import QElapsedTimer, QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QImage, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from doorsmith.backends.qt.shape_renderer import ShapeRenderer
from doorsmith.presentation.ui.loading import transition_shapes
from doorsmith.presentation.ui.style import Style
from doorsmith.scenes.transitions.transition_state import Frames, TransitionState
from doorsmith_editor.ui.rendering.scene_pictures import scene_picture
from doorsmith_editor.ui.state.session import Session

_SCREEN = QRect(0, 0, 560, 315)
_SCALE = 0.64
_PAUSE_MS = 900


class TransitionPreview(QWidget):
    """Loops the transition between the first two scenes, using the game's own code."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setFixedSize(_SCREEN.size() * _SCALE)
        self.setAccessibleName("Preview")
        self._session = session
        self.transition = TransitionState(session.project.game.model.transition)
        self._scenes: list[tuple[str, QImage]] = []
        self._frames = self._loop()
        self._clock = QElapsedTimer()
        self._frame_clock = QElapsedTimer()
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(self._advance)
        session.edit_finished.connect(self._restart)

    def showEvent(self, event: QShowEvent) -> None:
        size = QSize(self.size() * self.devicePixelRatioF())
        art_cache = self._session.art_cache
        scenes = self._session.project.all_scenes()[:2]
        self._scenes = [(scene.model.title, scene_picture(art_cache, scene, fit=size)) for scene in scenes]
        self._restart()
        self._frame_clock.start()
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
            for _, picture in self._scenes[:1]:
                box = QRectF(picture.rect())
                box.setSize(box.size() / self.devicePixelRatioF())
                box.moveCenter(QRectF(self.rect()).center())
                painter.drawImage(box, picture)
            painter.scale(_SCALE, _SCALE)
            renderer = ShapeRenderer(self._session.art_cache.images, self.font())
            size = (_SCREEN.width() + 2, _SCREEN.height() + 2)
            renderer.draw(
                painter, transition_shapes(Style(renderer), size, self.transition, self._clock.elapsed() / 1000)
            )

    def _restart(self) -> None:
        self.transition = TransitionState(self._session.project.game.model.transition)
        self.transition.darkness = 0
        self._frames = self._loop()
        self._clock.start()

    def _advance(self) -> None:
        self.transition.note_frame(self._frame_clock.restart() / 1000)
        next(self._frames)
        self.update()

    def _loop(self) -> Frames:
        while True:
            self.transition.destination = self._scenes[-1][0] if self._scenes else ""
            yield from self.transition.close()
            self._scenes.reverse()
            yield from self.transition.open()
            until = self._clock.elapsed() + _PAUSE_MS
            while self._clock.elapsed() < until:
                yield
