"""How a scene's pixels map to the screen's, and the scale at which a game is shown."""

import math
from dataclasses import dataclass

from doorsmith.effects.camera import Camera
from doorsmith.model.scene.tilemap import SceneSize
from doorsmith.presentation.geometry import PixelRect, Point, Size

MIN_TILES_IN_VIEW = (20, 12)
"""A game with no resolution is shown at the largest whole scale that has this many tiles in view."""
_MIN_TILES_UPRIGHT = (15, 15)


@dataclass(frozen=True)
class View:
    """A scene's place and scale on the screen. It counts in device pixels, which keeps pixel art crisp."""

    scale: float
    """Device pixels per scene pixel."""
    x: int
    y: int
    """Where the scene's top left corner falls."""
    area: PixelRect
    """The part of the screen to draw."""
    stale: tuple[PixelRect, ...] = ()
    """If any are given, only these parts of `area` need drawing."""

    @property
    def detail_level(self) -> int:
        """How many times tiles can be halved in size and still have a pixel for each of the screen's."""
        return max(0, math.floor(math.log2(1 / self.scale)))

    @property
    def smooth(self) -> bool:
        """Whether images are filtered as they are scaled. They are only if tiles must shrink past their level."""
        return self.scale * (1 << self.detail_level) < 1

    def device_rect(self, left: float, top: float, right: float, bottom: float) -> PixelRect:
        """From scene pixels. Edges are rounded one by one, so that neighbours meet with no seam."""
        x, y = self.pixels(left), self.pixels(top)
        return PixelRect(self.x + x, self.y + y, self.pixels(right) - x, self.pixels(bottom) - y)

    def visible(self) -> tuple[float, float, float, float]:
        """The left, top, right and bottom of `area`, in scene pixels."""
        left, top = (self.area.x - self.x) / self.scale, (self.area.y - self.y) / self.scale
        return left, top, left + self.area.width / self.scale, top + self.area.height / self.scale

    def centre(self) -> Point:
        """The middle of `area`, in scene pixels."""
        left, top, right, bottom = self.visible()
        return (left + right) / 2, (top + bottom) / 2

    def pixels(self, scene_pixels: float) -> int:
        """A length in the scene as a whole number of device pixels."""
        return math.floor(scene_pixels * self.scale + 0.5)

    def to_screen(self, tiles: Point, tile_size: int) -> Point:
        unit = self.scale * tile_size
        return self.x + tiles[0] * unit, self.y + tiles[1] * unit

    def to_tiles(self, screen: Point, tile_size: int) -> Point:
        unit = self.scale * tile_size
        return (screen[0] - self.x) / unit, (screen[1] - self.y) / unit


def viewport(screen: Size, resolution: Size | None) -> PixelRect:
    """The part of the screen that shows the game: all of it, or a fixed resolution between black bars."""
    if resolution is None:
        return PixelRect(0, 0, *screen)
    scale = _scale_to_fit(screen, resolution)
    width, height = (max(1, round(side * scale)) for side in resolution)
    return PixelRect((screen[0] - width) // 2, (screen[1] - height) // 2, width, height)


def usual_scale(screen: Size, resolution: Size | None, tile_size: int) -> float:
    """Device pixels for each of the game's, while the camera is not zoomed."""
    if resolution:
        return _scale_to_fit(screen, resolution)
    across, down = MIN_TILES_IN_VIEW if screen[0] >= screen[1] else _MIN_TILES_UPRIGHT
    return max(1, _scale_to_fit(screen, (across * tile_size, down * tile_size)))


def camera_view(screen: Size, resolution: Size | None, scene: SceneSize, camera: Camera) -> View:
    """What the game's camera sees of a scene."""
    area = viewport(screen, resolution)
    tile = scene.tile_size
    usual = usual_scale(screen, resolution, tile)
    scale = camera.scale(lambda zoom: usual * zoom if usual * zoom < 1 else math.floor(usual * zoom + 0.5))
    unit = tile * scale
    scene_tiles = (scene.pixel_size[0] / tile, scene.pixel_size[1] / tile)
    x, y = camera.centre((area.width / unit, area.height / unit), scene_tiles)
    return View(scale, round(area.x + area.width / 2 - x * unit), round(area.y + area.height / 2 - y * unit), area)


def _scale_to_fit(screen: Size, size: Size) -> float:
    """A whole number, so that pixels stay square, unless even one to one is too large."""
    scale = min(screen[0] / size[0], screen[1] / size[1])
    return math.floor(scale) if scale >= 1 else scale
