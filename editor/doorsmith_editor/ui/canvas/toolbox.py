"""The current tool and its options, which all canvases share."""

from dataclasses import dataclass, field, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from doorsmith.model.map.layers import Layer
from doorsmith.model.map.shapes import SceneShape
from doorsmith.model.map.terrain_set import TerrainSet, TerrainValue
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.spawn_zones import Zone
from doorsmith_editor.project.painting.scatter import Mix, ScatterSettings
from doorsmith_editor.project.painting.tile_painting import Stamp

CELL_TOOLS = ("brush", "eraser", "line", "rectangle", "fill", "picker")
LARGEST_BRUSH = 32
LARGEST_RADIUS = 24


@dataclass(frozen=True)
class ToolState:
    """An immutable snapshot of the current tool, its options and the canvas's view switches."""

    tool: str = "select"
    paint: str = "tiles"
    """What the cell tools paint: a key of `paints.PAINTS`."""
    layer: str | None = None
    zone: str | None = None
    shape: str | None = None
    value: tuple[str, str] | None = None
    """A terrain's id, and that of one of its values."""
    stamp: Stamp | None = None
    random: bool = False
    """Whether each cell gets one of the stamp's tiles by chance."""
    size: int = 1
    """The side of the brush, unless a stamp of several tiles gives it one."""
    hollow: bool = False
    all_layers: bool = True
    """Whether a selected area covers all editable layers, the walls and the entities, or the chosen layer alone."""
    fragment: SceneSource | None = None
    """What the stamp and paste tools place."""
    archetype: str | None = None
    mix: Mix = ()
    """What the scatter brush places. Choosing an archetype makes it the whole mix."""
    spray: ScatterSettings = field(default_factory=ScatterSettings)
    erases: str | None = None
    """The archetype that the scatter brush erases. None for those in the mix, and empty for all but doors."""
    link_from: tuple[SceneSource, str] | None = None
    """The entity that the link tool has been clicked on, while it waits for a second click."""
    show_links: bool = True
    show_grid: bool = True
    show_walls: bool = False
    show_zones: bool = True
    show_neighbours: bool = True
    show_parallax: bool = True
    show_camera: bool = True
    show_reach: bool = False

    @property
    def on_walls(self) -> bool:
        return self.paint == "walls"

    @property
    def zones_are_shown(self) -> bool:
        return self.show_zones or self.paint == "zones"

    @property
    def links_are_shown(self) -> bool:
        """Those of the selection always are."""
        return self.show_links or self.tool == "link"

    def layer_in(self, scene: SceneSource) -> Layer | None:
        """The chosen layer, or else the lowest on which tiles would not be hidden by terrain."""
        layers, lowest = scene.model.layers, None
        for layer in layers:
            if layer.id == self.layer:
                return layer
            if layer.drawn_by and layer.depth == "below":
                lowest = None
            elif lowest is None and not (layer.drawn_by or layer.backdrop):
                lowest = layer
        return lowest or next(iter(layers), None)

    def value_in(self, project: ProjectSource) -> tuple[TerrainSet, TerrainValue] | None:
        """The chosen terrain value, or the project's first if that one does not exist."""
        pairs = [(terrain, value) for terrain in project.terrains_by_id().values() for value in terrain.values]
        return next((pair for pair in pairs if (pair[0].id, pair[1].id) == self.value), pairs[0] if pairs else None)

    def shape_in(self, scene: SceneSource) -> SceneShape | None:
        """The chosen shape, while shapes are being edited."""
        return next((each for each in scene.model.shapes if each.id == self.shape and self.tool == "shapes"), None)

    def zone_in(self, scene: SceneSource) -> Zone | None:
        """The chosen zone, or the scene's first if that one does not exist."""
        zones = scene.model.zones
        return next((zone for zone in zones if zone.id == self.zone), zones[0] if zones else None)


class Toolbox(QObject):
    """Holds the current `ToolState` and the canvas clipboard, and signals changes."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.state = ToolState()
        self.clipboard: SceneSource | None = None
        self.followed_doors: list[tuple[SceneSource, str]] = []
        """The doors that were followed, the latest last."""

    def set(self, **fields: Any) -> None:
        if fields.get("archetype"):
            fields.setdefault("mix", ((fields["archetype"], 1),))
        self.state = replace(self.state, **fields)
        self.changed.emit()

    def set_tool(self, tool: str) -> None:
        self.set(tool=tool, link_from=None, paint=self.state.paint if tool in CELL_TOOLS else "tiles")

    def set_stamp(self, stamp: Stamp) -> None:
        self.set_paint("tiles", stamp=stamp)

    def set_paint(self, paint: str, **fields: Any) -> None:
        """Choose what to paint, and switch to the brush unless the current tool already paints."""
        paints = self.state.tool in CELL_TOOLS and self.state.tool not in ("eraser", "picker")
        self.set(paint=paint, tool=self.state.tool if paints else "brush", **fields)

    def toggle_paint(self, paint: str, **fields: Any) -> None:
        """Choose what to paint, or go back to tiles if it is already chosen."""
        self.set_paint("tiles" if self.state.paint == paint else paint, **fields)
