"""The UI of one frame."""

from dataclasses import dataclass
from typing import NamedTuple

from doorsmith.model.game.declarations import Icon
from doorsmith.presentation.geometry import PixelRect, Point, Rect, Size
from doorsmith.presentation.shapes import Shape

DESIGN_SIZE = (800, 540)
_MIN_SCALE = 0.75


class UiTransform(NamedTuple):
    """Maps UI units to device pixels. The UI is designed for about 800 × 540 units, and grows with the viewport."""

    viewport: PixelRect
    scale: float

    @classmethod
    def fitting(cls, viewport: PixelRect, pixel_ratio: float = 1) -> "UiTransform":
        """`pixel_ratio` is device pixels for each logical one. It keeps text readable on a small, dense screen."""
        fit = min(viewport.width / DESIGN_SIZE[0], viewport.height / DESIGN_SIZE[1])
        return cls(viewport, max(_MIN_SCALE * pixel_ratio, int(fit * 4) / 4))

    @property
    def size(self) -> Size:
        """The viewport's, in UI units."""
        return round(self.viewport.width / self.scale), round(self.viewport.height / self.scale)

    def to_screen(self, rect: Rect) -> Rect:
        x, y, width, height = (each * self.scale for each in rect)
        return Rect(self.viewport.x + x, self.viewport.y + y, width, height)

    def to_ui(self, screen: Point) -> Point:
        return (screen[0] - self.viewport.x) / self.scale, (screen[1] - self.viewport.y) / self.scale


@dataclass(frozen=True)
class UiFrame:
    """Shapes in UI units, to be drawn through `transform` and clipped to its viewport."""

    transform: UiTransform
    shapes: list[Shape]


class UiStatus(NamedTuple):
    """What the UI shows that the run does not know."""

    seconds: float
    """Real time, which turns the loading spinner."""
    use_key: str
    pause_text: str
    """If there is any, the game is dimmed behind it."""
    message: str
    caption: str
    message_portrait: Icon | None = None
