"""How a scene's pixels map to a device's."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QRect
from PySide6.QtGui import QRegion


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
    stale: tuple[QRect, ...] = ()
    """If any are given, the rest of `area` is drawn already, and clipped away."""

    def needs(self, box: QRect) -> bool:
        return not self.stale or any(map(box.intersects, self.stale))

    def device_rect(self, left: float, top: float, right: float, bottom: float) -> QRect:
        """Edges are rounded one by one, so that neighbours meet with no seam."""
        x, y = self.pixels(left), self.pixels(top)
        return QRect(self.x + x, self.y + y, self.pixels(right) - x, self.pixels(bottom) - y)

    def visible(self) -> tuple[float, float, float, float]:
        """The left, top, right and bottom of `area`, in scene pixels."""
        left, top = (self.area.x() - self.x) / self.scale, (self.area.y() - self.y) / self.scale
        return left, top, left + self.area.width() / self.scale, top + self.area.height() / self.scale

    def pixels(self, scene_pixels: float) -> int:
        return math.floor(scene_pixels * self.scale + 0.5)


def rectangles(region: QRegion) -> tuple[QRect, ...]:
    return tuple(region)  # type: ignore[arg-type]  # the stubs do not say that it is a sequence
