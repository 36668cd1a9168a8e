"""What is in hand: the tool, the tiles, the archetype and the layer. All canvases share it."""

from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from doorsmith.model.scene import Layer
from doorsmith.model.sources import SceneSource
from doorsmith_editor.project.painting import Stamp

CELL_TOOLS = ("brush", "eraser", "line", "rectangle", "fill")


@dataclass(frozen=True)
class Hand:
    tool: str = "select"
    on_walls: bool = False
    """Whether the cell tools paint walls, and not tiles."""
    layer: str | None = None
    stamp: Stamp | None = None
    archetype: str | None = None
    show_grid: bool = True
    show_walls: bool = False

    def layer_in(self, scene: SceneSource) -> Layer | None:
        """The chosen layer, or the scene's lowest if it has no such one."""
        layers = scene.model.layers
        return next((layer for layer in layers if layer.id == self.layer), layers[0] if layers else None)


class Toolbox(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.hand = Hand()

    def set(self, **fields: Any) -> None:
        self.hand = replace(self.hand, **fields)
        self.changed.emit()

    def take_tool(self, tool: str) -> None:
        self.set(tool=tool, on_walls=self.hand.on_walls and tool in CELL_TOOLS)

    def take_stamp(self, stamp: Stamp) -> None:
        self.set(stamp=stamp, on_walls=False, tool=self._painting_tool())

    def toggle_walls(self) -> None:
        # Tiles hide walls, so those just painted would seem to be lost on going back to tiles.
        self.set(on_walls=not self.hand.on_walls, show_walls=True, tool=self._painting_tool())

    def _painting_tool(self) -> str:
        return self.hand.tool if self.hand.tool in CELL_TOOLS and self.hand.tool != "eraser" else "brush"
