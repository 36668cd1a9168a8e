"""The canvas of one scene. It draws, and hands gestures to the tool in hand."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from doorsmith.model.sources import SceneSource
from doorsmith.qt.view import View
from doorsmith_editor.project import entity_edits
from doorsmith_editor.project.changes import CellsChanged, Change, ModelChanged
from doorsmith_editor.ui import theme
from doorsmith_editor.ui.canvas import cell_tools, entity_tools, overlays
from doorsmith_editor.ui.canvas.surface import Surface
from doorsmith_editor.ui.canvas.tool import Pointer, Tool, outline
from doorsmith_editor.ui.canvas.toolbox import CELL_TOOLS, Toolbox
from doorsmith_editor.ui.session import Session
from doorsmith_editor.ui.viewport import Viewport

TOOLS: dict[str, type[Tool]] = {
    "select": entity_tools.Select,
    "brush": cell_tools.Brush,
    "eraser": cell_tools.Eraser,
    "line": cell_tools.Line,
    "rectangle": cell_tools.Rectangle,
    "fill": cell_tools.Fill,
    "spawns": entity_tools.SpawnBrush,
    "player": entity_tools.PlayerSpawnTool,
    "place": entity_tools.PlaceTool,
}
_FAR_OUT = tuple(2.0**-power for power in range(10, 2, -1))
_NUDGES: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Canvas(Viewport):
    zoom_levels = (*_FAR_OUT, 0.25, 0.35, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4, 6, 8, 12, 16)

    def __init__(self, session: Session, toolbox: Toolbox, scene: SceneSource) -> None:
        super().__init__()
        self.scene = scene
        self.surface = Surface(session, scene)
        self.pointer: Pointer | None = None
        self._session = session
        self._toolbox = toolbox
        self._tool = self._new_tool()
        self._button: Qt.MouseButton | None = None
        self._carried: str | None = None
        session.changed.connect(self._on_change)
        session.art_changed.connect(self._reload)
        session.selection_changed.connect(self._repaint)
        session.settled.connect(self._settle)
        toolbox.changed.connect(self._change_tool)

    @property
    def hint(self) -> str:
        return self._tool.hint

    def content(self) -> QRectF:
        return QRectF(0, 0, *self.surface.measures.pixel_size)

    def show_name(self, name: str) -> None:
        """Select an entity or a place, and bring it into view. A generated place is only shown."""
        if boxes := self.surface.outlines((name,)):
            self._session.select(self.scene, [name] if name in entity_edits.positions(self.scene) else [])
            if self.zoom < 0.5 or not self.rect().contains(self.to_widget(boxes[0].center()).toPoint()):
                self.zoom = max(self.zoom, 1)
                self.centre_on(boxes[0].center())

    def carry(self, archetype: str, global_point: QPoint, dropped: bool) -> None:
        """An archetype is being dragged from the palette."""
        local = self.mapFromGlobal(global_point)
        point = self.to_content(QPointF(local))
        over = self.rect().contains(local) and self.surface.contains(self.surface.cell(point))
        self._carried, self.pointer = (archetype, Pointer(point)) if over and not dropped else (None, None)
        if over and dropped:
            placed = entity_edits.place_archetype(
                self._session.document, self.scene, archetype, [self.surface.snapped(point)]
            )
            self._toolbox.take_tool("select")
            self._session.select(self.scene, placed)
            self.setFocus()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        surface, hand, ratio = self.surface, self._toolbox.hand, self.devicePixelRatioF()
        origin, area = (self.origin * ratio).toPoint(), QRect(QPoint(), self.size() * ratio)
        view = View(self.zoom * ratio, origin.x(), origin.y(), area)
        visible = QRectF(self.to_content(QPointF()), self.size().toSizeF() / self.zoom)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.CANVAS))
            painter.scale(1 / ratio, 1 / ratio)
            surface.tiles.paint(painter, view, "below")
            self._session.studio.sprites.paint(painter, view, surface.measures.tile_size, surface.crowd, markers=True)
            surface.tiles.paint(painter, view, "above")
            painter.translate(origin)
            painter.scale(view.scale, view.scale)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            if hand.on_walls or hand.show_walls:
                overlays.draw_walls(painter, surface, visible)
            if hand.show_grid:
                layer = hand.layer_in(self.scene) if hand.tool in CELL_TOOLS and not hand.on_walls else None
                overlays.draw_grid(painter, surface, visible, layer, self.zoom)
            overlays.draw_landmarks(painter, surface, visible, self.zoom)
            for box in surface.outlines(self._session.selected_in(self.scene)):
                outline(painter, box)
            if self.pointer and self._carried:
                entity_tools.draw_ghost(painter, surface, self._carried, surface.snapped(self.pointer.point))
            elif self.pointer:
                self._tool.preview(painter, self.pointer)

    def pressed(self, event: QMouseEvent) -> None:
        if self._button is None and event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton):
            self._session.document.history.begin(self._tool.label)
            with self._session.attempt():
                self._tool.press(replace(self._track(event), secondary=event.button() == Qt.MouseButton.RightButton))
                self._button = event.button()
            if self._button is None:
                self._session.document.history.cancel()

    def moved(self, event: QMouseEvent) -> None:
        pointer = self._track(event)
        if self._button is not None:
            with self._session.attempt():
                self._tool.drag(pointer)

    def released(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            pointer, self._button = self._track(event), None
            with self._session.attempt():
                self._tool.release(pointer)
            self._session.document.history.end()
            self._track(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        name = self.surface.name_at(self.to_content(event.position())) if self._toolbox.hand.tool == "select" else None
        door = next((door for entity, door in self.surface.doors if entity.id == name), None)
        if door and (target := self._session.survey.by_id.get(door.to or "")):
            self._session.open_scene(target, door.at)
        else:
            self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        session = self._session
        if event.key() == Qt.Key.Key_Escape and self._button is not None:
            session.document.history.cancel()
            self._button, self._tool = None, self._new_tool()
        elif event.key() == Qt.Key.Key_Escape:
            self._toolbox.take_tool("select")
            session.select(self.scene)
        elif event.key() in _NUDGES and (names := session.selected_in(self.scene)):
            fine = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            targets = self.surface.shifted(self.surface.homes(names), _NUDGES[event.key()], fine)
            merge = ("nudge", self.scene, names)
            entity_edits.move_in_scene(session.document, self.scene, targets, self.surface.places, merge)
        else:
            super().keyPressEvent(event)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.status_changed.emit()
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self._button is not None:  # the release may never come
            self._change_tool()

    def _track(self, event: QMouseEvent) -> Pointer:
        held, keys = event.modifiers(), Qt.KeyboardModifier
        shift, control = bool(held & keys.ShiftModifier), bool(held & keys.ControlModifier)
        self.pointer = Pointer(
            self.to_content(event.position()), shift, control, self._button == Qt.MouseButton.RightButton
        )
        self.status_changed.emit()
        self.update()
        return self.pointer

    def _new_tool(self) -> Tool:
        return TOOLS[self._toolbox.hand.tool](self.surface, self._toolbox)

    def _change_tool(self) -> None:
        if self._button is not None:
            self._button = None
            self._session.document.history.end()
        self._tool = self._new_tool()
        self.status_changed.emit()
        self.update()

    def _on_change(self, change: Change) -> None:
        if isinstance(change, ModelChanged | CellsChanged) and change.source is self.scene:
            self.surface.apply(change)
            self.update()

    def _reload(self) -> None:
        self.surface.reload()
        self.update()

    def _settle(self) -> None:
        self.surface.settle()
        self.update()

    def _repaint(self) -> None:
        self.update()
