"""What the cell tools can paint. A new kind needs only a class and a line in `PAINTS`."""

import secrets

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from doorsmith.model.map.layers import Layer
from doorsmith.model.map.terrain_set import TerrainSet, TerrainValue
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.worlds.zone_areas import mask_of
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.edits import layer_edits, zone_edits
from doorsmith_editor.project.painting import tile_painting
from doorsmith_editor.project.painting.cell_shapes import Cell, Shape
from doorsmith_editor.project.painting.tile_painting import Stamp
from doorsmith_editor.project.terrain import terrain_painting
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.canvas.drawing import ZONE_COLOUR, draw_shape
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.style import theme

_NO_TERRAIN = "This project has no terrain yet. Press Shift+T to make one."
_MAX_PREVIEWED_TILES = 3000
_LARGEST_PICKED_SIDE = 64


class Paint:
    """One kind of cell content: how to read it, write it, pick it and preview it."""

    right_button_erases = True
    """If false, the right button picks."""

    def __init__(self, canvas_scene: CanvasScene, toolbox: Toolbox) -> None:
        self.canvas_scene = canvas_scene
        self.toolbox = toolbox
        self.scene = canvas_scene.scene
        self.document = canvas_scene.session.document

    @property
    def layer(self) -> Layer | None:
        """The layer whose grid it is painted on. None for the scene's own."""
        return None

    @property
    def colour(self) -> str:
        return theme.ACCENT

    @property
    def smallest_brush(self) -> int:
        return 1

    @property
    def overhang(self) -> int:
        """How far its preview may reach beyond its cells, in pixels."""
        return 0

    def hint(self, verb: str, erasing: bool) -> str:
        raise NotImplementedError

    def footprint(self) -> Cell | None:
        """The brush size in cells, if the paint sets its own, as a stamp of several tiles does."""
        return None

    def begin(self, erasing: bool) -> None:
        """Called when a stroke begins. Raise `EditError` to refuse it."""

    def end(self) -> None:
        """Called when a stroke ends."""

    def values(self, area: CellRect) -> NDArray[np.generic]:
        """What is in these cells now. A fill spreads over equal values."""
        raise NotImplementedError

    def apply(self, shape: Shape, origin: Cell, erasing: bool) -> None:
        """Paint or erase a shape, which may extend outside the scene. `origin` is where the stroke began."""
        raise NotImplementedError

    def pick(self, area: CellRect) -> None:
        """Make what is in these cells the current paint."""
        self.toolbox.set_paint(self.toolbox.state.paint)

    def preview(self, painter: QPainter, shape: Shape, origin: Cell, erasing: bool) -> None:
        draw_shape(painter, self.canvas_scene, shape, self.layer, theme.TEXT if erasing else self.colour, 70)


class TilePaint(Paint):
    """Paints the current stamp on a tile layer."""

    right_button_erases = False

    def __init__(self, canvas_scene: CanvasScene, toolbox: Toolbox) -> None:
        super().__init__(canvas_scene, toolbox)
        self.end()

    @property
    def layer(self) -> Layer | None:
        return self.toolbox.state.layer_in(self.scene)

    @property
    def overhang(self) -> int:
        tilesets = self.canvas_scene.session.art_cache.tile_catalogue.tilesets
        names = {tile.tileset for row in self.toolbox.state.stamp or () for tile in row if tile} & tilesets.keys()
        return max((max(tilesets[name].tile_size) + max(map(abs, tilesets[name].offset)) for name in names), default=0)

    def hint(self, verb: str, erasing: bool) -> str:
        if self.toolbox.state.stamp is None and not erasing:
            return "Choose a tile in the Tiles panel, or press W to paint walls."
        if self.layer and self.layer.drawn_by:
            return f"{verb} tiles on {self.layer.title}. Painting terrain near them will draw over them."
        title = self.layer.title if self.layer else "a new layer"
        return f"{verb} tiles on {title}. The right button picks tiles up; X and Y flip them, and Z turns them."

    def footprint(self) -> Cell | None:
        tool_state = self.toolbox.state
        size = (
            (len(tool_state.stamp[0]), len(tool_state.stamp)) if tool_state.stamp and not tool_state.random else (1, 1)
        )
        return None if size == (1, 1) else size

    def begin(self, erasing: bool) -> None:
        if self.toolbox.state.stamp is None and not erasing:
            raise EditError("Choose a tile in the Tiles panel first, or press W to paint walls.")
        layer = self.layer or layer_edits.add_layer(self.document, self.scene)
        if not layer.visible:
            raise EditError(f"The layer {layer.title} is hidden. Show it, or choose another, to paint.")
        if layer.locked:
            raise EditError(f"The layer {layer.title} is locked. Unlock it, or choose another, to paint.")

    def end(self) -> None:
        self._seed = secrets.randbits(53)  # kept until a stroke ends, so that the preview is what gets painted

    def values(self, area: CellRect) -> NDArray[np.generic]:
        return self.scene.grids[self.layer.id].cells[area.slices] if self.layer else np.zeros(area.size[::-1], np.bool_)

    def apply(self, shape: Shape, origin: Cell, erasing: bool) -> None:
        if layer := self.layer:
            tile_painting.paint_tiles(
                self.document, self.scene, layer.id, shape, self._stamp(erasing), origin, self._random_seed()
            )

    def pick(self, area: CellRect) -> None:
        """Pick from the chosen layer, or from the topmost layer with tiles there if that one is empty."""
        if (chosen := self.layer) is None:
            return
        box = self.canvas_scene.pixels(area, chosen).adjusted(0.1, 0.1, -0.1, -0.1)
        for layer in (chosen, *(layer for layer in reversed(self.scene.model.layers) if layer.visible)):
            grid = self.scene.grids[layer.id]
            cells = grid.cells[self.canvas_scene.cells_in(box, layer).slices][
                :_LARGEST_PICKED_SIDE, :_LARGEST_PICKED_SIDE
            ]
            if cells.any():
                stamp = [[grid.tile(code) for code in row] for row in cells.tolist()]
                self.toolbox.set_paint("tiles", layer=layer.id, stamp=stamp)
                return

    def preview(self, painter: QPainter, shape: Shape, origin: Cell, erasing: bool) -> None:
        stamp = self._stamp(erasing)
        layer = self.layer
        art_cache = self.canvas_scene.session.art_cache
        refused = layer is not None and (layer.locked or not layer.visible)
        if refused or stamp is tile_painting.ERASER or len(shape[0]) > _MAX_PREVIEWED_TILES:
            colour = theme.ERROR if refused else theme.TEXT if erasing else self.colour
            draw_shape(painter, self.canvas_scene, shape, layer, colour, 70)
            return
        tiles = [tile for row in stamp for tile in row]
        chosen = tile_painting.choose_tiles(stamp, shape, origin, self._random_seed()).tolist()
        pictures = {
            index: (art_cache.tile_image(tile), art_cache.tile_catalogue.picture(tile).offset)
            for index in set(chosen)
            if (tile := tiles[index])
        }
        (width, height), (left, top) = self.canvas_scene.grid(layer)
        painter.setOpacity(0.8)
        for y, x, index in zip(shape[0].tolist(), shape[1].tolist(), chosen, strict=True):
            if index in pictures:
                picture, (dx, dy) = pictures[index]
                corner = QPointF(left + x * width + dx, top + (y + 1) * height + dy - picture.height())
                painter.drawImage(QRectF(corner, picture.size()), picture)
        painter.setOpacity(1)
        draw_shape(painter, self.canvas_scene, shape, layer, self.colour, 0)

    def _stamp(self, erasing: bool) -> Stamp:
        return tile_painting.ERASER if erasing else self.toolbox.state.stamp or tile_painting.ERASER

    def _random_seed(self) -> int | None:
        return self._seed if self.toolbox.state.random else None


class WallPaint(Paint):
    """Paints the scene's collision mask."""

    @property
    def colour(self) -> str:
        return theme.ERROR

    def hint(self, verb: str, erasing: bool) -> str:
        return f"{verb} walls. The right button erases them. W goes back to tiles."

    def values(self, area: CellRect) -> NDArray[np.generic]:
        return self.scene.walls[area.slices]

    def apply(self, shape: Shape, origin: Cell, erasing: bool) -> None:
        tile_painting.paint_walls(self.document, self.scene, shape, not erasing)


class ZonePaint(Paint):
    """Paints the area of a spawn zone."""

    @property
    def colour(self) -> str:
        return ZONE_COLOUR

    def hint(self, verb: str, erasing: bool) -> str:
        zone = self.toolbox.state.zone_in(self.scene)
        what = f"“{zone.id}”" if zone else "a new spawn zone"
        return f"{verb} {what}. The right button erases it. Its table is in the inspector. N goes back to tiles."

    def begin(self, erasing: bool) -> None:
        if not (self.scene.model.zones or erasing):
            zone_edits.add_zone(self.document, self.scene, self.toolbox.state.mix)
        self.canvas_scene.session.select(self.scene)

    def values(self, area: CellRect) -> NDArray[np.generic]:
        """Walls count as a different value, so that a fill stops at them."""
        zone = self.toolbox.state.zone_in(self.scene)
        canvas_scene = self.canvas_scene
        blocked = canvas_scene.tiles.tilemap.blocked(canvas_scene.session.art_cache.tile_catalogue.tilesets, area)
        return mask_of(zone.area if zone else (), area) + blocked * np.uint8(2)

    def apply(self, shape: Shape, origin: Cell, erasing: bool) -> None:
        if zone := self.toolbox.state.zone_in(self.scene):
            zone_edits.paint_zone(self.document, self.scene, zone, shape, not erasing)

    def pick(self, area: CellRect) -> None:
        if zone := next((zone for zone in self.scene.model.zones if mask_of(zone.area, area).any()), None):
            self.toolbox.set_paint("zones", zone=zone.id)


class TerrainPaint(Paint):
    """Paints a terrain value, from which the terrain's rules draw tiles."""

    @property
    def layer(self) -> Layer | None:
        found = self._current_value()
        return terrain_painting.painted_in(self.scene, found[0], self.canvas_scene.dimensions).layout if found else None

    @property
    def colour(self) -> str:
        return found[1].colour if (found := self._current_value()) else theme.ACCENT

    @property
    def smallest_brush(self) -> int:
        return found[1].brush if (found := self._current_value()) else 1

    def hint(self, verb: str, erasing: bool) -> str:
        if (found := self._current_value()) is None:
            return _NO_TERRAIN
        title = found[0].title if erasing else found[1].title
        title += f", {found[1].brush} cells wide or more" if found[1].brush > 1 else ""
        return f"{verb} {title}. The right button erases. Shift+T edits the rules. T goes back to tiles."

    def begin(self, erasing: bool) -> None:
        if (found := self._current_value()) is None:
            raise EditError(_NO_TERRAIN)
        terrain_painting.refuse_if_locked(self.scene, found[0])
        if (layers := terrain_painting.layers_of(self.scene, found[0].id)) and not any(
            layer.visible for layer in layers
        ):
            raise EditError(f"The layer {layers[0].title} is hidden. Show it to paint its terrain.")

    def values(self, area: CellRect) -> NDArray[np.generic]:
        """A wall on an empty cell counts as a different value, so that a fill stops at it."""
        grid = self.scene.values.get(found[0].id) if (found := self._current_value()) else None
        cells = grid.cells[area.slices].astype(np.int16) if grid else np.zeros(area.size[::-1], np.int16)
        if (
            self.canvas_scene.grid(self.layer) == self.canvas_scene.grid(None)
            and self.scene.walls[area.slices].shape == cells.shape
        ):
            cells[self.scene.walls[area.slices] & (cells == 0)] = -1
        return cells

    def apply(self, shape: Shape, origin: Cell, erasing: bool) -> None:
        if found := self._current_value():
            terrain_painting.paint_value(self.document, self.scene, found[0], shape, None if erasing else found[1].id)

    def pick(self, area: CellRect) -> None:
        point = self.canvas_scene.pixels(area, self.layer).topLeft() + QPointF(0.5, 0.5)
        for painted in reversed(self.scene.model.terrains):
            grid = self.scene.values[painted.id]
            x, y = self.canvas_scene.cell(point, painted.layout)
            if CellRect(0, 0, *grid.cells.shape[::-1]).contains(x, y) and (name := grid.name(int(grid.cells[y, x]))):
                self.toolbox.set_paint("terrain", value=(painted.id, name))
                return

    def _current_value(self) -> tuple[TerrainSet, TerrainValue] | None:
        return self.toolbox.state.value_in(self.document.project)


PAINTS: dict[str, type[Paint]] = {"terrain": TerrainPaint, "tiles": TilePaint, "walls": WallPaint, "zones": ZonePaint}
