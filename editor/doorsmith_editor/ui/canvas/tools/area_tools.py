"""Tools for rectangular fragments of a scene: area selection, stamps and paste."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from doorsmith.model.project.sources import SceneSource
from doorsmith.presentation.scene.tile_layout import TileLayout
from doorsmith.worlds.zone_areas import mask_of
from doorsmith_editor.project.clipboard import fragments, pasting
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.painting import cell_shapes
from doorsmith_editor.project.painting.cell_shapes import Cell
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.canvas.drawing import ZONE_COLOUR, draw_sprites
from doorsmith_editor.ui.canvas.selection import CanvasSelection
from doorsmith_editor.ui.canvas.tools.tool import Pointer, Tool
from doorsmith_editor.ui.rendering.outlines import device_view, draw_mask, outline
from doorsmith_editor.ui.style import theme

_MAX_SHOWN_CELLS = 250_000


class FragmentPreview:
    """Draws a fragment as it would look if it were placed."""

    def __init__(self, canvas_scene: CanvasScene, fragment: SceneSource) -> None:
        self.fragment = fragment
        self._canvas_scene = canvas_scene
        session = canvas_scene.session
        self._tiles = TileLayout(fragment.tilemap(session.project.game.model), session.art_cache.tile_catalogue)
        self._sprite_batch = session.art_cache.sprite_batch(fragment.model.entities)
        is_small = fragment.walls.size <= _MAX_SHOWN_CELLS
        self._zones = [mask_of(zone.area, fragments.area_of(fragment)) for zone in fragment.model.zones if is_small]

    def paint(self, painter: QPainter, corner: Cell) -> None:
        canvas_scene = self._canvas_scene
        walls = self.fragment.walls
        box = canvas_scene.pixels(fragments.area_of(self.fragment, corner))
        painter.save()
        painter.translate(box.topLeft())
        painter.scale(*[canvas_scene.dimensions.tile_size / self._tiles.tilemap.dimensions.tile_size] * 2)
        with device_view(painter) as view:
            painter.setOpacity(0.85)
            canvas_scene.session.art_cache.draw_tiles(painter, view, self._tiles, "tiles")
        painter.restore()
        if walls.size <= _MAX_SHOWN_CELLS and walls.any():
            draw_mask(painter, box, walls, theme.ERROR, 30)
        for zone in self._zones:
            draw_mask(painter, box, zone, ZONE_COLOUR, 80)
        draw_sprites(painter, canvas_scene, self._sprite_batch, 0.85, box.topLeft())
        for x, y in self.fragment.model.places.values():
            cell = (corner[0] + int(x), corner[1] + int(y))
            outline(painter, canvas_scene.pixels(cell_shapes.rect_between(cell, cell)), theme.PLACE, 50)
        outline(painter, box)


class AreaSelectTool(Tool):
    """Selects a rectangle of cells, and drags it."""

    label = "Move"
    hint = "Drag to select an area, then drag it to move it. Ctrl+C copies, X and Y flip, Z turns and Del clears it."
    _start: Cell | None = None
    _fragment_preview: FragmentPreview | None = None
    """What is being moved."""

    def press(self, pointer: Pointer) -> None:
        self._start = self.canvas_scene.cell(pointer.point)
        area = self.canvas_scene.area
        if area and area.contains(*self._start) and not pointer.secondary:
            self._fragment_preview = FragmentPreview(
                self.canvas_scene, CanvasSelection(self.canvas_scene, self.toolbox).fragment()
            )
        else:
            CanvasSelection(self.canvas_scene, self.toolbox).select_area(None)

    def release(self, pointer: Pointer) -> None:
        start = self._start
        fragment_preview = self._fragment_preview
        selection = CanvasSelection(self.canvas_scene, self.toolbox)
        corner = self._corner(pointer)
        self._start = None
        self._fragment_preview = None
        if fragment_preview and corner != selection.area[:2]:
            selection.replace(fragment_preview.fragment, corner)
        elif start and not fragment_preview and not pointer.secondary:
            selection.select_area(cell_shapes.rect_between(start, self.canvas_scene.cell(pointer.point)))

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        cell = self.canvas_scene.cell(pointer.point)
        if self._fragment_preview:
            self._fragment_preview.paint(painter, self._corner(pointer))
        elif not (self.canvas_scene.area and self.canvas_scene.area.contains(*cell)):
            outline(
                painter, self.canvas_scene.pixels(cell_shapes.rect_between(self._start or cell, cell)), theme.TEXT, 30
            )

    def _corner(self, pointer: Pointer) -> Cell:
        x, y = self.canvas_scene.cell(pointer.point)
        area = self.canvas_scene.area
        if area is None or self._start is None:
            return x, y
        return self.canvas_scene.clamped(area.moved(x - self._start[0], y - self._start[1]))[:2]


class StampTool(Tool):
    """Places a copy of the toolbox's fragment at each click."""

    label = "Stamp"
    hint = "Click to set it down. X and Y flip it, Z turns it, and Esc puts it away."
    _fragment_preview: FragmentPreview | None = None

    def press(self, pointer: Pointer) -> None:
        if self.toolbox.state.fragment is None:
            raise EditError("Choose a stamp in the Stamps panel first.")

    def release(self, pointer: Pointer) -> None:
        if pointer.secondary:
            self.toolbox.set_tool("select")
        elif (fragment := self.toolbox.state.fragment) and self.canvas_scene.contains(
            self.canvas_scene.cell(pointer.point)
        ):
            self._place_fragment(fragment, self._corner(fragment, pointer.point))

    def _place_fragment(self, fragment: SceneSource, corner: Cell) -> None:
        """Place the fragment, clipped to the scene."""
        pasted = pasting.paste_fragment(self.document, self.scene, fragment, corner, self.label, clip=True)
        if outside := len(fragment.model.entities) + len(fragment.model.places) - len(pasted.names):
            self.session.notify(f"The scene's edge cut off {counted(outside, 'thing')} of the stamp.")

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        if fragment := self.toolbox.state.fragment:
            self._fragment_preview = self._fragment_preview or FragmentPreview(self.canvas_scene, fragment)
            self._fragment_preview.paint(painter, self._corner(fragment, pointer.point))

    def _corner(self, fragment: SceneSource, point: QPointF) -> Cell:
        x, y = self.canvas_scene.cell(point)
        width, height = fragments.area_of(fragment).size
        return x - (width - 1) // 2, y - (height - 1) // 2


class PasteTool(StampTool):
    """Places a fragment once, and selects it. It is kept inside the scene, or cut cells would be lost."""

    label = "Paste"

    def _place_fragment(self, fragment: SceneSource, corner: Cell) -> None:
        CanvasSelection(self.canvas_scene, self.toolbox).paste(fragment, corner, self.label)

    def _corner(self, fragment: SceneSource, point: QPointF) -> Cell:
        return self.canvas_scene.clamped(fragments.area_of(fragment, super()._corner(fragment, point)))[:2]
