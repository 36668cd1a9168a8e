"""How a scene's pixels map to a device's."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QRect


@dataclass(frozen=True)
class View:
    """All in device pixels, which keeps pixel art crisp at any display scale."""

    scale: float
    """Device pixels a scene pixel."""
    x: int
    y: int
    """Where the scene's top left corner falls."""
    area: QRect
    """The part of the device to draw."""

    def device_rect(self, left: float, top: float, right: float, bottom: float) -> QRect:
        """Edges are rounded one by one, so that neighbours meet with no seam."""
        x, y = self._round(left), self._round(top)
        return QRect(self.x + x, self.y + y, self._round(right) - x, self._round(bottom) - y)

    def visible(self) -> tuple[float, float, float, float]:
        """The left, top, right and bottom of `area`, in scene pixels."""
        left, top = (self.area.x() - self.x) / self.scale, (self.area.y() - self.y) / self.scale
        return left, top, left + self.area.width() / self.scale, top + self.area.height() / self.scale

    def _round(self, scene_pixels: float) -> int:
        return math.floor(scene_pixels * self.scale + 0.5)
