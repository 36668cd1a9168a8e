"""The map's preview, in the Game tab's Screens section."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QHideEvent, QMouseEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from doorsmith.core.incremental import IncrementalTask
from doorsmith.core.problems import InputError
from doorsmith.mechanics.map.exploration import whole_map_panel
from doorsmith.presentation.screens.map_screen import MapScreen
from doorsmith.presentation.screens.window import Controller
from doorsmith.presentation.ui.entries import PanelLayout
from doorsmith.presentation.ui.ui_frame import UiTransform
from doorsmith.screens.map_panel import MapPanel
from doorsmith_editor.ui.rendering.ui_picture import UiPainter
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.tasks.time_sliced import TimeSlicedTask

_HEIGHT = 340
_HEIGHT_WITH_NO_MAP = 36


class MapPreview(QWidget):
    """Draws the map with the game's own code, as a player who has been everywhere would see it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Map preview")
        self.setToolTip("As a player who has been everywhere sees it. Drag to move it, and click a room for its name.")
        self.setFixedHeight(_HEIGHT_WITH_NO_MAP)
        self.panel: MapPanel | None = None
        self._session = session
        self._screen: MapScreen | None = None
        self._layout = PanelLayout([], [])
        self._pointer = QPointF()
        self._paints = 0
        self._ui = UiPainter(session.project, self)
        self._task = TimeSlicedTask(self, session.document.history, self._compile, self._show)
        session.edit_finished.connect(self._edited)

    def showEvent(self, event: QShowEvent) -> None:
        self._task.start(0)

    def hideEvent(self, event: QHideEvent) -> None:
        self._task.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.HOVER))
            if self.panel is None or self._screen is None:
                has_map = self._session.project.game.model.has_map
                painter.setPen(QColor(theme.FAINT))
                text = "Drawing the map…" if has_map else "Tick Map, below, to see the player's map here."
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)
                return
            self._ui.refresh(self._session.art_cache)
            style, size = self._ui.style, self._transform().size
            self._paints += 1  # a second for each, so that the view never stops half way
            self._layout = self._screen.lay_out(style, size, self.panel, Controller(lambda _: None, True), self._paints)
            self._ui.draw(painter, self._transform(), self._layout.shapes)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        point = self._transform().to_ui((self._pointer.x(), self._pointer.y()))
        area = next((each for each in self._layout.areas if each.rect.contains(point)), None)
        room = next((index for index, rect in enumerate(self._layout.entries) if rect.contains(point)), None)
        if area and area.act:
            area.act()
        elif self.panel and room is not None:
            self.panel.select(room)
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.panel and self._screen:
            moved = (event.position() - self._pointer) / self._transform().scale
            self._pointer = event.position()
            self._screen.drag(self.panel, (moved.x(), moved.y()))
            self.update()

    def _transform(self) -> UiTransform:
        return self._ui.reduced_transform((self.width(), self.height()))

    def _edited(self) -> None:
        if self.isVisible():
            self._task.start(0)

    def _compile(self) -> IncrementalTask[MapPanel | None]:
        if not self._session.project.game.model.has_map:
            return None
        try:
            return whole_map_panel((yield from self._session.document.compiler.building_whole_game()))
        except InputError:  # the game has no scenes
            return None

    def _show(self, panel: MapPanel | None) -> None:
        self.panel = panel
        self._screen = MapScreen(panel) if panel else None
        self.setFixedHeight(_HEIGHT if panel else _HEIGHT_WITH_NO_MAP)
        self.update()
