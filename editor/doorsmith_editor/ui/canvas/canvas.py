"""The canvas of one scene. It draws, and hands gestures to the tool in hand."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from doorsmith.model.components import Door, Placement
from doorsmith.model.scene import Layer
from doorsmith.model.sources import SceneSource
from doorsmith.qt.scenery import paint_scenery
from doorsmith.qt.view import View
from doorsmith_editor.project import entity_edits
from doorsmith_editor.project.changes import CellsChanged, Change, ModelChanged
from doorsmith_editor.project.document import EditError
from doorsmith_editor.ui import theme
from doorsmith_editor.ui.canvas import area_tools, cell_tools, door_overlay, edges, entity_tools, overlays
from doorsmith_editor.ui.canvas.arrivals import Arrival
from doorsmith_editor.ui.canvas.chosen import Arrangement, Chosen
from doorsmith_editor.ui.canvas.scatter_tool import ScatterBrush
from doorsmith_editor.ui.canvas.surface import Surface
from doorsmith_editor.ui.canvas.terrain_paint import draw_bare_values
from doorsmith_editor.ui.canvas.tool import Pointer, Tool, outline, outline_all
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.panels.own_keys import DELETE_KEYS
from doorsmith_editor.ui.session import Session
from doorsmith_editor.ui.viewport import Viewport
from doorsmith_editor.ui.world.neighbours import draw_neighbours, name_neighbours

TOOLS: dict[str, type[Tool]] = {
    "select": entity_tools.Select,
    "brush": cell_tools.Brush,
    "eraser": cell_tools.Eraser,
    "line": cell_tools.Line,
    "rectangle": cell_tools.Rectangle,
    "fill": cell_tools.Fill,
    "picker": cell_tools.Picker,
    "area": area_tools.SelectArea,
    "stamp": area_tools.StampTool,
    "paste": area_tools.PasteTool,
    "spawns": ScatterBrush,
    "player": entity_tools.PlayerSpawnTool,
    "place": entity_tools.PlaceTool,
}
_SELECTING = ("select", "area")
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
        self.surface = Surface(session, scene, self.still.forget)
        self.pointer: Pointer | None = None
        self.decorate: Callable[[Canvas, QPainter], None] = lambda canvas, painter: None
        """Draws over the scene, in its pixels."""
        self._session = session
        self._toolbox = toolbox
        self._tool = self._new_tool()
        self._button: Qt.MouseButton | None = None
        self._carried: str | None = None
        self._foreseen: Arrangement | None = None
        self._peek: tuple[Arrival, QImage] | None = None
        session.changed.connect(self._on_change)
        session.art_changed.connect(self._reload)
        session.selection_changed.connect(self._repaint)
        session.settled.connect(self._settle)
        toolbox.changed.connect(self._change_tool)

    @property
    def hint(self) -> str:
        return self._tool.hint

    @property
    def chosen(self) -> Chosen:
        return Chosen(self.surface, self._toolbox)

    def door_in_hand(self) -> tuple[Placement, Door] | None:
        """The one under the pointer, or else the one that is selected."""
        doors, selected = self.surface.doors, self._session.selected_in(self.scene)
        under = self.surface.name_at(self.pointer.point) if self.pointer and doors else None
        wanted = (under, selected[0] if len(selected) == 1 else None)
        return next((pair for name in wanted for pair in doors if pair[0].id == name), None)

    def follow_door(self) -> None:
        if (found := self.door_in_hand()) is None:
            raise EditError("Point at a door, or select one, to follow it.")
        if (target := self._session.survey.by_id.get(found[1].to or "")) is None:
            raise EditError("This door leads nowhere yet. Choose its scene in the inspector.")
        self._toolbox.trail.append((self.scene, found[0].id))
        self._session.open_scene(target, found[1].at or target.model.spawn)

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

    def foresee(self, arrangement: Arrangement | None) -> None:
        """Show where the selection would go."""
        self._foreseen = arrangement
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        surface, hand, ratio = self.surface, self._toolbox.hand, self.devicePixelRatioF()
        view, visible = self.device_view(), self.visible()
        with QPainter(self) as painter:
            painter.scale(1 / ratio, 1 / ratio)
            self.still.paint(painter, view, (hand.show_neighbours, hand.show_grid, self._grid_layer()))
            if hand.show_neighbours:
                name_neighbours(painter, view, self._session, self.scene)
            painter.translate(view.x, view.y)
            painter.scale(view.scale, view.scale)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            if hand.on_walls or hand.show_walls:
                overlays.draw_walls(painter, surface, visible)
            if hand.paint == "terrain":
                draw_bare_values(painter, surface, visible)
            if zones := hand.show_zones or hand.paint == "zones":
                overlays.draw_zones(
                    painter, surface, visible, hand.zone_in(self.scene) if hand.paint == "zones" else None
                )
            overlays.draw_landmarks(painter, surface, visible, self.zoom, zones)
            self.decorate(self, painter)
            outline_all(painter, surface.outlines(self._session.selected_in(self.scene)), theme.ACCENT)
            if self._foreseen:
                self.chosen.draw_arranged(painter, self._foreseen)
            if surface.area:
                outline(painter, surface.pixels(surface.area), fill=25)
            if hand.tool in _SELECTING:
                edges.draw_handles(painter, surface, self.zoom)
            if self.pointer and self._carried:
                entity_tools.draw_ghost(painter, surface, self._carried, surface.snapped(self.pointer.point))
            elif self.pointer and not self.is_panning:
                self._tool.preview(painter, self.pointer)
            painter.resetTransform()
            if hand.tool == "select" and self._button is None and (found := self.door_in_hand()):
                self._draw_peek(painter, *found)

    def pressed(self, event: QMouseEvent) -> None:
        if self._button is None and event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton):
            if handle := self._handle_at(self.to_content(event.position())):
                self._tool = edges.Resize(self.surface, self._toolbox, handle)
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
        elif not self._space_held:
            handle = self._handle_at(pointer.point)
            self.setCursor(edges.cursor_for(handle) if handle else Qt.CursorShape.ArrowCursor)

    def released(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            pointer, self._button = self._track(event), None
            with self._session.attempt():
                self._tool.release(pointer)
                self._session.document.history.end()
            self._session.document.history.cancel()  # all of it, if it was refused half way
            if isinstance(self._tool, edges.Resize):
                self._move_origin(self.origin + self._tool.shift * self.zoom)
                self._change_tool()
            self._track(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        name = self.surface.name_at(self.to_content(event.position())) if self._toolbox.hand.tool == "select" else None
        if any(entity.id == name and door.to for entity, door in self.surface.doors):
            self._track(event)
            with self._session.attempt():
                self.follow_door()
        else:
            self.mousePressEvent(event)

    def event(self, event: QEvent) -> bool:
        # With an area selected, Delete clears its cells too, which the menu's action would not.
        offered = event.type() == QEvent.Type.ShortcutOverride and self.surface.area
        if offered and isinstance(event, QKeyEvent) and event.key() in DELETE_KEYS:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        session = self._session
        if event.key() == Qt.Key.Key_Escape and self._button is not None:
            session.document.history.cancel()
            self._button, self._tool = None, self._new_tool()
        elif event.key() == Qt.Key.Key_Escape:
            self._toolbox.take_tool("select")
            self.chosen.select_area(None)
        elif self._button is None and event.key() in _NUDGES and self.chosen:
            with session.attempt():
                self.chosen.nudge(_NUDGES[event.key()], bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier))
        elif self._button is None and event.key() in DELETE_KEYS and self.surface.area:
            self.chosen.delete()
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

    def _handle_at(self, point: QPointF) -> edges.Handle | None:
        return edges.handle_at(self.surface, point, self.zoom) if self._toolbox.hand.tool in _SELECTING else None

    def _grid_layer(self) -> Layer | None:
        return self._tool.paint.layer if isinstance(self._tool, cell_tools.CellTool) else None

    def draw_still(self, painter: QPainter, view: View) -> None:
        surface, hand = self.surface, self._toolbox.hand
        if hand.show_neighbours:
            draw_neighbours(painter, view, self._session, self.scene)
        paint_scenery(painter, view, surface.tiles, self._session.studio.sprites, surface.crowd, markers=True)
        if hand.show_grid:
            overlays.draw_grid(painter, view, surface, self._grid_layer(), self.zoom)

    def _draw_peek(self, painter: QPainter, entity: Placement, door: Door) -> None:
        if arrival := self.surface.arrivals.through(door):
            if self._peek is None or self._peek[0] != arrival:
                self._peek = arrival, door_overlay.peek_picture(self._session, arrival, self.devicePixelRatioF())
            spot = self.to_widget(QPointF(*entity.pos) * self.surface.measures.tile_size)
            door_overlay.draw_peek(painter, self._peek[1], arrival, QRectF(self.rect()), spot)

    def _new_tool(self) -> Tool:
        return TOOLS[self._toolbox.hand.tool](self.surface, self._toolbox)

    def _change_tool(self) -> None:
        if self._button is not None:
            self._button = None
            self._session.document.history.end()
        self._tool = self._new_tool()
        if self._toolbox.hand.tool != "area":
            self.surface.area = None
        self.status_changed.emit()
        self.update()

    def _on_change(self, change: Change) -> None:
        if isinstance(change, ModelChanged | CellsChanged) and change.source is self.scene:
            if not self._session.document.history.in_step:  # an undo may have moved what the area was round
                self.surface.area = None
            size = self.surface.measures.size
            self.surface.apply(change)
            if isinstance(change, ModelChanged) and change.touches("world") and size != self.surface.measures.size:
                self.fit()
            self.update()
        if self._toolbox.hand.show_neighbours and not (
            isinstance(change, CellsChanged) and change.source is self.scene
        ):
            self.still.forget()

    def _reload(self) -> None:
        self._peek = None
        self.surface.reload()
        self.update()

    def _settle(self) -> None:
        self._peek = None
        self.surface.settle()
        self.update()

    def _repaint(self) -> None:
        self.update()
