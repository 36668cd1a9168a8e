"""The canvas widget."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QMargins, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Placement
from doorsmith.model.map.layers import Layer
from doorsmith.model.project.sources import SceneSource
from doorsmith.presentation.scene.parallax import from_parallax_origin
from doorsmith.presentation.view import View
from doorsmith_editor.project.document.changes import CellsChanged, DocumentChange, ModelChanged
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.edits import entity_edits, shape_edits
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.canvas.door_arrivals import DoorArrival
from doorsmith_editor.ui.canvas.drawing import draw_archetype
from doorsmith_editor.ui.canvas.overlays import door_overlay, scene_overlays
from doorsmith_editor.ui.canvas.overlays.camera_overlay import draw_camera_zones
from doorsmith_editor.ui.canvas.overlays.neighbours import draw_neighbour_names, draw_neighbours
from doorsmith_editor.ui.canvas.overlays.path_overlay import draw_paths
from doorsmith_editor.ui.canvas.overlays.relation_overlay import relation_at
from doorsmith_editor.ui.canvas.overlays.shape_overlay import draw_shapes
from doorsmith_editor.ui.canvas.overlays.tags import TagLayer
from doorsmith_editor.ui.canvas.overlays.terrain_overlay import draw_values_without_art
from doorsmith_editor.ui.canvas.selection import Arrangement, CanvasSelection
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.canvas.tools import area_tools, cell_tools, entity_tools, link_tool, resize_tool
from doorsmith_editor.ui.canvas.tools.camera_tool import CameraZoneTool
from doorsmith_editor.ui.canvas.tools.path_tool import PathTool
from doorsmith_editor.ui.canvas.tools.scatter_tool import ScatterTool
from doorsmith_editor.ui.canvas.tools.shape_tool import ShapeTool
from doorsmith_editor.ui.canvas.tools.tool import Pointer, Tool
from doorsmith_editor.ui.rendering.outlines import outline, outline_all
from doorsmith_editor.ui.state.relations import ShownRelations
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.key_handling_list import DELETE_KEYS
from doorsmith_editor.ui.widgets.viewport import Viewport

TOOLS: dict[str, type[Tool]] = {
    "select": entity_tools.SelectTool,
    "brush": cell_tools.BrushTool,
    "eraser": cell_tools.EraserTool,
    "line": cell_tools.LineTool,
    "rectangle": cell_tools.RectangleTool,
    "fill": cell_tools.FillTool,
    "picker": cell_tools.PickerTool,
    "area": area_tools.AreaSelectTool,
    "stamp": area_tools.StampTool,
    "paste": area_tools.PasteTool,
    "spawns": ScatterTool,
    "player": entity_tools.PlayerSpawnTool,
    "place": entity_tools.PlaceTool,
    "link": link_tool.LinkTool,
    "path": PathTool,
    "shapes": ShapeTool,
    "camera": CameraZoneTool,
}
_BLEED = QMargins(6, 6, 6, 6)
"""How far outlines and smoothing reach beyond a part of the scene, in the widget's pixels."""
_SELECTION_TOOLS = ("select", "area")
_SMALL_ZOOMS = tuple(2.0**-power for power in range(10, 2, -1))
_NUDGES: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Canvas(Viewport):
    """Draws one scene, and passes mouse gestures to the current tool. Each gesture is one undo step."""

    zoom_levels = (*_SMALL_ZOOMS, 0.25, 0.35, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4, 6, 8, 12, 16)

    def __init__(self, session: Session, toolbox: Toolbox, scene: SceneSource) -> None:
        super().__init__()
        self.scene = scene
        self.canvas_scene = CanvasScene(session, scene, self._invalidate)
        self._preview_box: QRectF | None = None
        self.pointer: Pointer | None = None
        self.decorate: Callable[[Canvas, QPainter], None] = lambda canvas, painter: None
        """A hook that draws over the scene, in scene pixels."""
        self.underlay: Callable[[Canvas, QPainter], None] = lambda canvas, painter: None
        """The same, over the walls and beneath the labels."""
        self._session = session
        self._toolbox = toolbox
        self._tool = self._new_tool()
        self._button: Qt.MouseButton | None = None
        self._dragged_archetype: str | None = None
        self._previewed_arrangement: Arrangement | None = None
        self._destination: tuple[DoorArrival, QImage] | None = None
        self.tags = TagLayer()
        session.changed.connect(self._on_change)
        session.art_changed.connect(self._reload)
        session.selection_changed.connect(self._repaint)
        session.edit_finished.connect(self._on_edit_finished)
        toolbox.changed.connect(self._change_tool)

    @property
    def hint(self) -> str:
        return self._tool.hint

    @property
    def selection(self) -> CanvasSelection:
        return CanvasSelection(self.canvas_scene, self._toolbox)

    def current_door(self) -> tuple[Placement, Door] | None:
        """The door under the pointer, or else the selected one."""
        doors = self.canvas_scene.doors
        selected = self._session.selected_in(self.scene)
        under = self.canvas_scene.name_at(self.pointer.point) if self.pointer and doors else None
        wanted = (under, selected[0] if len(selected) == 1 else None)
        return next((pair for name in wanted for pair in doors if pair[0].id == name), None)

    def follow_door(self) -> None:
        if (found := self.current_door()) is None:
            raise EditError("Point at a door, or select one, to follow it.")
        if (target := self._session.project_index.by_id.get(found[1].to or "")) is None:
            raise EditError("This door leads nowhere yet. Choose its scene in the inspector.")
        self._toolbox.followed_doors.append((self.scene, found[0].id))
        self._session.open_scene(target, found[1].at or target.model.spawn)

    def content(self) -> QRectF:
        return QRectF(0, 0, *self.canvas_scene.dimensions.pixel_size)

    def show_name(self, name: str) -> None:
        """Select an entity or a place, and scroll to it. A generated place is shown but not selected."""
        if boxes := self.canvas_scene.boxes_of((name,)):
            self._session.select(self.scene, [name] if name in entity_edits.positions(self.scene) else [])
            if self.zoom < 0.5 or not self.rect().contains(self.to_widget(boxes[0].center()).toPoint()):
                self.zoom = max(self.zoom, 1)
                self.centre_on(boxes[0].center())

    def drag_archetype(self, archetype: str, global_point: QPoint, dropped: bool) -> None:
        """Preview an archetype that is being dragged from the palette, and place it once `dropped`."""
        local = self.mapFromGlobal(global_point)
        point = self.to_content(QPointF(local))
        over = self.rect().contains(local) and self.canvas_scene.contains(self.canvas_scene.cell(point))
        hovering = over and not dropped
        self._dragged_archetype = archetype if hovering else None
        self.pointer = Pointer(point) if hovering else None
        if over and dropped:
            placed = entity_edits.place_archetype(
                self._session.document, self.scene, archetype, [self.canvas_scene.snapped(point)]
            )
            self._toolbox.set_tool("select")
            self._session.select(self.scene, placed)
            self.setFocus()
        self.update()

    def preview_arrangement(self, arrangement: Arrangement | None) -> None:
        """Show where an align or distribute command would move the selection."""
        self._previewed_arrangement = arrangement
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        tool_state = self._toolbox.state
        ratio = self.devicePixelRatioF()
        view = self.device_view()
        with QPainter(self) as painter:
            painter.scale(1 / ratio, 1 / ratio)
            # Moving layers slide against the rest, so no part of the last picture can be kept through a pan or an edit.
            moving = self._previews_parallax() and (view.x, view.y, self.canvas_scene.tiles.revision)
            settings = (
                tool_state.show_neighbours,
                tool_state.show_grid,
                self._grid_layer(),
                moving,
                self._shows_markers(),
            )
            self.view_cache.paint(painter, view, settings)
            if tool_state.show_neighbours:
                draw_neighbour_names(painter, view, self._session, self.scene)
            painter.translate(view.x, view.y)
            painter.scale(view.scale, view.scale)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            self._draw_overlays(painter)
            self.decorate(self, painter)
            self._draw_selection_and_tool(painter)
            painter.resetTransform()
            if tool_state.tool == "select" and self._button is None and (found := self.current_door()):
                self._draw_destination(painter, *found)

    def pressed(self, event: QMouseEvent) -> None:
        if self._button is None and event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton):
            point = self.to_content(event.position())
            if linked := self._link_handle_at(point):
                self._tool = link_tool.LinkTool(self.canvas_scene, self._toolbox, linked)
            elif handle := self._handle_at(point):
                self._tool = resize_tool.ResizeTool(self.canvas_scene, self._toolbox, handle)
            self._session.document.history.begin(self._tool.label)
            with self._session.attempt():
                self._tool.press(
                    replace(self._update_pointer(event), secondary=event.button() == Qt.MouseButton.RightButton)
                )
                self._button = event.button()
            if self._button is None:
                self._session.document.history.cancel()

    def moved(self, event: QMouseEvent) -> None:
        pointer = self._update_pointer(event)
        if self._button is not None:
            with self._session.attempt():
                self._tool.drag(pointer)
        elif not self._space_held:
            handle = self._handle_at(pointer.point)
            cursor = resize_tool.cursor_for(handle) if handle else Qt.CursorShape.ArrowCursor
            self.setCursor(Qt.CursorShape.PointingHandCursor if self._link_handle_at(pointer.point) else cursor)

    def released(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            pointer = self._update_pointer(event)
            self._button = None
            with self._session.attempt():
                self._tool.release(pointer)
                self._session.document.history.end()
            self._session.document.history.cancel()  # rolls the step back if the tool raised before `end`
            if isinstance(self._tool, resize_tool.ResizeTool):
                self._move_origin(self.origin + self._tool.shift * self.zoom)
            if type(self._tool) is not TOOLS[self._toolbox.state.tool]:  # a handle had brought its own
                self._change_tool()
            self._update_pointer(event)
            if self._preview_box is not None:  # handles are hidden while a button is down
                self._update_part(self._preview_box)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self.to_content(event.position())
        name = self.canvas_scene.name_at(point) if self._toolbox.state.tool == "select" else None
        if any(entity.id == name and door.to for entity, door in self.canvas_scene.doors):
            self._update_pointer(event)
            with self._session.attempt():
                self.follow_door()
        elif name or not self._follow_link(event.position()):
            self.mousePressEvent(event)

    def event(self, event: QEvent) -> bool:
        # Delete also clears a selected area's cells, or removes the chosen shape, which the menu's action would not.
        is_override = event.type() == QEvent.Type.ShortcutOverride and (
            self.canvas_scene.area or self._toolbox.state.shape_in(self.scene)
        )
        if is_override and isinstance(event, QKeyEvent) and event.key() in DELETE_KEYS:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        session = self._session
        if event.key() == Qt.Key.Key_Escape and self._button is not None:
            session.document.history.cancel()
            self._button = None
            self._tool = self._new_tool()
        elif event.key() == Qt.Key.Key_Escape:
            self._toolbox.set_tool("select")
            self.selection.select_area(None)
        elif self._button is None and event.key() in _NUDGES and self.selection:
            with session.attempt():
                self.selection.nudge(
                    _NUDGES[event.key()], bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
                )
        elif self._button is None and event.key() in DELETE_KEYS and self.canvas_scene.area:
            self.selection.delete()
        elif (
            self._button is None and event.key() in DELETE_KEYS and (shape := self._toolbox.state.shape_in(self.scene))
        ):
            kept = [each for each in self.scene.model.shapes if each is not shape]
            shape_edits.set_shapes(session.document, self.scene, kept, "Delete shape")
        else:
            super().keyPressEvent(event)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = self._preview_box = None
        self.status_changed.emit()
        self.update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self._button is not None:  # the release may never come
            self._change_tool()

    def _update_pointer(self, event: QMouseEvent) -> Pointer:
        modifiers = event.modifiers()
        keys = Qt.KeyboardModifier
        shift = bool(modifiers & keys.ShiftModifier)
        control = bool(modifiers & keys.ControlModifier)
        has_entered = self.pointer is None
        self.pointer = Pointer(
            self.to_content(event.position()), shift, control, self._button == Qt.MouseButton.RightButton, self.zoom
        )
        self.status_changed.emit()
        before, self._preview_box = self._preview_box, self._tool.preview_box(self.pointer)
        if has_entered and self._preview_box is not None:
            self._update_part(self._preview_box)
        elif before is None or self._preview_box is None:
            self.update()
        elif before != self._preview_box:
            self._update_part(before | self._preview_box)
        return self.pointer

    def _find_preview_box(self) -> None:
        self._preview_box = self._tool.preview_box(self.pointer) if self.pointer else None

    def _invalidate(self, part: QRectF | None) -> None:
        self.view_cache.invalidate(part)
        if part is None or self._previews_parallax():
            self.update()
        else:
            self._update_part(part)

    def _update_part(self, part: QRectF) -> None:
        box = QRectF(self.to_widget(part.topLeft()), self.to_widget(part.bottomRight()))
        self.update(box.toAlignedRect().marginsAdded(_BLEED))

    def _handle_at(self, point: QPointF) -> resize_tool.ResizeHandle | None:
        if self._toolbox.state.tool not in _SELECTION_TOOLS:
            return None
        return resize_tool.handle_at(self.canvas_scene, point, self.zoom)

    def _link_handle_at(self, point: QPointF) -> str | None:
        return (
            link_tool.handle_at(self.canvas_scene, point, self.zoom) if self._toolbox.state.tool == "select" else None
        )

    def _follow_link(self, position: QPointF) -> bool:
        """Go to the entity that a tag names, or to the field that makes an arrow. Says whether either is there."""
        tool_state = self._toolbox.state
        if tool_state.tool not in ("select", "link"):
            return False
        if target := next(
            (tag.leads_to for tag, box in self.tags.placed if tag.leads_to and box.contains(position)), None
        ):
            self._session.open_scene(*target)
        elif found := relation_at(self.canvas_scene, self.to_content(position), self.zoom, tool_state.links_are_shown):
            ShownRelations.of(self._session).edit(found[0])
        else:
            return False
        return True

    def _previews_parallax(self) -> bool:
        return self._toolbox.state.show_parallax and self.canvas_scene.parallax.has_moving_layers

    def _shows_markers(self) -> bool:
        """Marker layers cover the art, so they show only while one of them is chosen."""
        return bool((layer := self._toolbox.state.layer_in(self.scene)) and layer.markers)

    def _grid_layer(self) -> Layer | None:
        return self._tool.paint.layer if isinstance(self._tool, cell_tools.CellTool) else None

    def prepare_static(self, view: View) -> None:
        if not self._previews_parallax():
            self._session.art_cache.prepare_ground(view, self.canvas_scene.tiles)

    def draw_static(self, painter: QPainter, view: View) -> None:
        canvas_scene = self.canvas_scene
        tool_state = self._toolbox.state
        if tool_state.show_neighbours:
            draw_neighbours(painter, view, self._session, self.scene)
        chunks = None
        if self._previews_parallax():
            painted = self._grid_layer()
            (x, y), (width, height) = view.centre(), canvas_scene.dimensions.pixel_size
            middle = (min(max(x, 0), width), min(max(y, 0), height))
            camera = from_parallax_origin(middle, self.scene.model, canvas_scene.dimensions)
            chunks = partial(canvas_scene.parallax.lay_out, camera=camera, in_place=painted.id if painted else None)
        self._session.art_cache.draw_scene(painter, view, canvas_scene.tiles, canvas_scene.sprite_batch, True, chunks)
        if self._shows_markers():
            self._session.art_cache.draw_tiles(painter, view, canvas_scene.tiles, "markers")
        if tool_state.show_grid:
            scene_overlays.draw_grid(painter, view, canvas_scene, self._grid_layer(), self.zoom)

    def _draw_overlays(self, painter: QPainter) -> None:
        canvas_scene = self.canvas_scene
        tool_state = self._toolbox.state
        visible = self.visible()
        if tool_state.on_walls or tool_state.show_walls:
            scene_overlays.draw_walls(painter, canvas_scene, visible, in_grey=tool_state.show_reach)
        self.underlay(self, painter)
        draw_shapes(painter, canvas_scene, visible, tool_state)
        if tool_state.paint == "terrain":
            draw_values_without_art(painter, canvas_scene, visible)
        if tool_state.zones_are_shown:
            painted = tool_state.zone_in(self.scene) if tool_state.paint == "zones" else None
            scene_overlays.draw_zones(painter, canvas_scene, visible, painted)
        if tool_state.show_camera or tool_state.tool == "camera":
            draw_camera_zones(painter, canvas_scene, visible, tool_state.tool == "camera")
        draw_paths(painter, canvas_scene)
        handles = partial(resize_tool.handle_boxes, canvas_scene, self.zoom)
        scene_overlays.draw_landmarks(painter, canvas_scene, visible, self.zoom, tool_state, handles, self.tags)

    def _draw_selection_and_tool(self, painter: QPainter) -> None:
        canvas_scene = self.canvas_scene
        outline_all(painter, canvas_scene.boxes_of(self._session.selected_in(self.scene)), theme.ACCENT)
        if self._previewed_arrangement:
            self.selection.draw_arranged(painter, self._previewed_arrangement)
        if canvas_scene.area:
            outline(painter, canvas_scene.pixels(canvas_scene.area), fill=25)
        if self._toolbox.state.tool in _SELECTION_TOOLS:
            resize_tool.draw_handles(painter, canvas_scene, self.zoom)
        if self._toolbox.state.tool == "select" and self._button is None:
            link_tool.draw_handle(painter, canvas_scene, self.zoom)
        if self.pointer and self._dragged_archetype:
            draw_archetype(painter, canvas_scene, self._dragged_archetype, canvas_scene.snapped(self.pointer.point))
        elif self.pointer and not self.is_panning:
            self._tool.preview(painter, self.pointer)

    def _draw_destination(self, painter: QPainter, entity: Placement, door: Door) -> None:
        if arrival := self.canvas_scene.arrivals.through(door):
            if self._destination is None or self._destination[0] != arrival:
                picture = door_overlay.destination_picture(self._session, arrival, self.devicePixelRatioF())
                self._destination = arrival, picture
            spot = self.to_widget(QPointF(*entity.pos) * self.canvas_scene.dimensions.tile_size)
            door_overlay.draw_destination(painter, self._destination[1], arrival, QRectF(self.rect()), spot)

    def _new_tool(self) -> Tool:
        return TOOLS[self._toolbox.state.tool](self.canvas_scene, self._toolbox)

    def _change_tool(self) -> None:
        if self._button is not None:
            self._button = None
            self._session.document.history.end()
        self._tool = self._new_tool()
        self._find_preview_box()
        if self._toolbox.state.tool != "area":
            self.canvas_scene.area = None
        self.status_changed.emit()
        self.update()

    def _on_change(self, change: DocumentChange) -> None:
        if isinstance(change, ModelChanged | CellsChanged) and change.source is self.scene:
            if not self._session.document.history.in_step:  # an undo may have moved the area's contents
                self.canvas_scene.area = None
            size = self.canvas_scene.dimensions.size
            self.canvas_scene.apply(change)
            if (
                isinstance(change, ModelChanged)
                and change.touches("world")
                and size != self.canvas_scene.dimensions.size
            ):
                self.fit()
            in_step = self._session.document.history.in_step
            is_brushed = isinstance(change, CellsChanged) and in_step and self._preview_box
            if not is_brushed:  # a brush repaints its own path
                self.update()
        if self._toolbox.state.show_neighbours and not (
            isinstance(change, CellsChanged) and change.source is self.scene
        ):
            self.view_cache.invalidate()

    def _reload(self) -> None:
        self._destination = None
        self.canvas_scene.reload()
        self._preview_box = None
        self.update()

    def _on_edit_finished(self) -> None:
        self._destination = None
        self.canvas_scene.update_after_edit()
        self._find_preview_box()
        self.update()

    def _repaint(self) -> None:
        self.update()
