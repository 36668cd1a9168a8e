"""Thumbnails of scenes."""

from PySide6.QtCore import QDeadlineTimer, QObject, QSize, QTimer, Signal
from PySide6.QtGui import QImage

from doorsmith.model.game.settings import GameModel
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.project.document.changes import CellsChanged, DocumentChange, FilesChanged, ModelChanged
from doorsmith_editor.ui.rendering.scene_pictures import scene_picture
from doorsmith_editor.ui.state.session import Session

_SIDES = (64, 128, 256, 512, 1024, 2048)
_MAX_BYTES = 128 << 20
_SLICE_MS = 15
_PAUSE_MS = 120


class Thumbnails(QObject):
    """Renders thumbnails on demand in time slices, and caches them up to a limit on memory."""

    changed = Signal(object)
    """Carries a scene whose picture is new, or has gone stale. None stands for all."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._images: dict[SceneSource, QImage] = {}
        """In order of use, the most recent last."""
        self._current_sides: dict[SceneSource, int] = {}
        """The longest side of each picture that is up to date."""
        self._requested: dict[SceneSource, int] = {}
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._draw_requested)
        session.changed.connect(self._on_change)
        session.art_changed.connect(self._invalidate_all)

    def get(self, scene: SceneSource, side: float) -> QImage | None:
        """The latest thumbnail, which may be small, stale or missing until `changed` is emitted.

        `side` is its longest side as it will be shown.
        """
        needed = next((each for each in _SIDES if each >= side), _SIDES[-1])
        if self._current_sides.get(scene, 0) < needed:
            self._requested.pop(scene, None)
            self._requested[scene] = needed
            if not self._timer.isActive():
                self._timer.start(0)
        if (image := self._images.pop(scene, None)) is not None:
            self._images[scene] = image
        return image

    def pause(self) -> None:
        """Render nothing for a moment, so that a moving view stays smooth."""
        self._timer.start(_PAUSE_MS)

    def _draw_requested(self) -> None:
        if self._session.document.history.in_step:  # do not slow a stroke down
            self.pause()
            return
        # The most recent requests go first, since those scenes are in view.
        deadline = QDeadlineTimer(_SLICE_MS)
        while self._requested and not deadline.hasExpired():
            scene, side = self._requested.popitem()
            if self._session.has(scene):
                self._images[scene] = scene_picture(self._session.art_cache, scene, fit=QSize(side, side))
                self._current_sides[scene] = side
                self.changed.emit(scene)
        total_bytes = sum(image.sizeInBytes() for image in self._images.values())
        while total_bytes > _MAX_BYTES:
            oldest = next(iter(self._images))
            total_bytes -= self._images.pop(oldest).sizeInBytes()
            self._current_sides.pop(oldest, None)
        if self._requested:
            self._timer.start(0)

    def _invalidate_all(self) -> None:
        self._current_sides.clear()
        self.changed.emit(None)

    def _on_change(self, change: DocumentChange) -> None:
        if (
            isinstance(change, ModelChanged)
            and isinstance(change.before, GameModel)
            and change.touches("seed", "scenes")
        ):
            for scene in [each for each in self._current_sides if not each.model.size]:  # their seeds may have changed
                self._invalidate(scene)
        if isinstance(change, ModelChanged | CellsChanged | FilesChanged) and isinstance(change.source, SceneSource):
            visible_fields = set(type(change.source.model).model_fields) - {"editor"}
            if not isinstance(change, ModelChanged) or change.touches(*visible_fields) or not change.touches("editor"):
                self._invalidate(change.source)

    def _invalidate(self, scene: SceneSource) -> None:
        if self._current_sides.pop(scene, None):
            self.changed.emit(scene)
