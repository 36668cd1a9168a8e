"""Small pictures of scenes, drawn when first wanted and kept until the scene changes."""

from PySide6.QtCore import QDeadlineTimer, QObject, QSize, QTimer, Signal
from PySide6.QtGui import QImage

from doorsmith.model.game import Game
from doorsmith.model.sources import SceneSource
from doorsmith_editor.project.changes import CellsChanged, Change, FilesChanged, ModelChanged
from doorsmith_editor.ui.pictures import scene_picture
from doorsmith_editor.ui.session import Session

THUMBNAIL_SIZE = QSize(384, 224)
"""Twice what a node shows, for zooming in and for dense displays."""
_TURN_MS = 30


class Thumbnails(QObject):
    ready = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._images: dict[SceneSource, QImage] = {}
        self._fresh: set[SceneSource] = set()
        self._wanted: dict[SceneSource, None] = {}
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._draw_some)
        session.changed.connect(self._on_change)
        session.art_changed.connect(self._forget_all)

    def get(self, scene: SceneSource) -> QImage | None:
        """The latest picture, which may be stale or missing until `ready` is sent."""
        if scene not in self._fresh:
            self._wanted[scene] = None
            self._timer.start()
        return self._images.get(scene)

    def _draw_some(self) -> None:
        # A few for each turn of the event loop, so that a graph of many scenes answers at once.
        deadline = QDeadlineTimer(_TURN_MS)
        while self._wanted and not deadline.hasExpired():
            scene, _ = self._wanted.popitem()
            if self._session.has(scene):
                self._images[scene] = scene_picture(self._session.studio, scene, fit=THUMBNAIL_SIZE)
                self._fresh.add(scene)
        if not self._wanted:
            self._timer.stop()
        self.ready.emit()

    def _forget_all(self) -> None:
        self._fresh.clear()

    def _on_change(self, change: Change) -> None:
        if isinstance(change, ModelChanged) and isinstance(change.before, Game) and change.touches("seed", "scenes"):
            self._fresh = {scene for scene in self._fresh if scene.model.size}  # the others' seeds may have changed
        if isinstance(change, ModelChanged | CellsChanged | FilesChanged) and isinstance(change.source, SceneSource):
            if not (isinstance(change, ModelChanged) and change.touches("editor")):
                self._fresh.discard(change.source)
            if isinstance(change, FilesChanged):
                self._images.pop(change.source, None)
