"""The style of a game that has a skin."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, get_args

from doorsmith.model.game.settings import GameModel
from doorsmith.model.game.skin import Skin, SkinBox, SkinColors
from doorsmith.presentation.backend import Measurer
from doorsmith.presentation.geometry import PixelRect, Point, Rect, Size
from doorsmith.presentation.scene.nine_slice import nine_slice
from doorsmith.presentation.shapes import BoxShape, FillShape, ImageShape, PatchShape, Shape, with_alpha
from doorsmith.presentation.skin.fonts import Fonts
from doorsmith.presentation.skin.lettered_style import LetteredStyle
from doorsmith.presentation.skin.scale import pixel_size, units_per_pixel
from doorsmith.presentation.ui.style import PLAIN_COLOURS, BoxRole, Colours, Style
from doorsmith.presentation.ui.ui_frame import DESIGN_SIZE, UiTransform

_STAND_INS: dict[BoxRole, BoxRole] = {
    "dialogue": "panel",
    "label": "panel",
    "speaker": "label",
    "hud": "label",
    "button": "label",
}
_PLAIN_FONT_UNIT = 2
_ARROW_LENGTH = 8
_CACHED = 512


def style_of(game: GameModel, fonts: Fonts, measurer: Measurer, words: Callable[[str], str]) -> Style:
    if game.skin:
        return SkinStyle(measurer, words, fonts, game.skin)
    return LetteredStyle(measurer, words, fonts, _PLAIN_FONT_UNIT, True) if fonts.body else Style(measurer, words)


class SkinStyle(LetteredStyle):
    """What the skin leaves out, or whose image is missing, is drawn in the usual way."""

    is_skin = True

    def __init__(self, measurer: Measurer, words: Callable[[str], str], fonts: Fonts, skin: Skin) -> None:
        unit = units_per_pixel(skin.screen_height) if skin.pixel_art else DESIGN_SIZE[1] / skin.screen_height
        super().__init__(measurer, words, fonts, unit, skin.pixel_art)
        self._skin = skin
        self._scene_colours = _overridden(PLAIN_COLOURS, skin.colors)
        self._boxes = {role: _box_for(skin, role) for role in get_args(BoxRole)}
        self._colours = {
            role: _overridden(self._scene_colours, box.colors if box else None) for role, box in self._boxes.items()
        }
        self._box_shapes = lru_cache(_CACHED)(self._box)
        self.colours = self._colours["slot"] = self._colours["panel"]
        is_outlined = fonts.heading and fonts.heading.settings.shaded  # so a colour for a pale panel would be too dark
        self.heading_colour = (self._scene_colours if is_outlined else self.colours).title
        self.pixel = unit if skin.pixel_art else 0

    def transform(self, screen: Size, area: PixelRect, game_pixel: float, pixel_ratio: float) -> UiTransform:
        if not self._pixel_art:
            return super().transform(screen, area, game_pixel, pixel_ratio)
        whole = area._replace(y=0, height=screen[1]) if screen[1] > screen[0] else area  # its black bars have room
        pixel = pixel_size(whole, self._skin.screen_height, game_pixel)
        skipped = (area.y - whole.y) % pixel  # so that it stays on the game's grid
        return UiTransform(whole._replace(y=whole.y + skipped, height=whole.height - skipped), pixel / self._unit)

    def on(self, role: BoxRole | Literal["scene"]) -> Colours:
        return self._scene_colours if role == "scene" else self._colours[role]

    def box(self, rect: Rect, role: BoxRole = "panel") -> list[Shape]:
        return [*self._box_shapes(self._snapped_rect(rect), role)]

    def padding(self, role: BoxRole = "panel") -> float:
        if (box := self._boxes[role]) is None or (box.padding is None and not box.image):
            return super().padding(role)
        return (max(box.slices) if box.padding is None else box.padding) * self._unit

    def cursor(self, centre: Point, on: BoxRole = "panel") -> list[Shape]:
        if not (icon := self.icon(self._skin.cursor)):
            return self.arrow(centre, (1, 0), self.on(on).accent)
        rect = Rect.around(centre, icon.source.width * self._unit, icon.source.height * self._unit)
        return [ImageShape(rect._replace(x=min(rect.x, centre[0] + 12 - rect.width)), *icon, not self._pixel_art)]

    def arrow(self, centre: Point, way: tuple[int, int], colour: str) -> list[Shape]:
        if not self._pixel_art:
            return super().arrow(centre, way, colour)
        unit = self._unit
        steps = max(3, round(_ARROW_LENGTH / unit))
        x, y = self._snapped((centre[0] - unit / 2, centre[1] - unit / 2))
        shapes: list[Shape] = []
        for step in range(steps):
            on, side = (steps // 2 - step) * unit, step * unit
            if way[0]:
                shapes.append(FillShape(Rect(x + on * way[0], y - side, unit, 2 * side + unit), colour))
            else:
                shapes.append(FillShape(Rect(x - side, y + on * way[1], 2 * side + unit, unit), colour))
        return shapes

    def patch(self, rect: Rect, colour: str, radius: float = 2) -> Shape:
        return super().patch(rect, colour, 0 if self._pixel_art else radius)

    def entry_colour(self, selected: bool, enabled: bool = True, on: BoxRole = "panel") -> str:
        if selected and self._boxes["selected"] is None:
            return self.on(on).accent if enabled else self.on(on).disabled
        if selected and not enabled:
            return self.on("selected").disabled
        return super().entry_colour(selected, enabled, on)

    def icon_scale(self, side: int, room: float) -> float:
        if not self._pixel_art or side * self._unit > room * 1.25:
            return room / side
        return self._unit * max(1, int(room / side / self._unit))

    def finished(self, shape: Shape) -> Shape:
        if not self._pixel_art:
            return super().finished(shape)
        if isinstance(shape, FillShape | BoxShape):
            return shape._replace(rect=self._snapped_rect(shape.rect))
        if isinstance(shape, ImageShape):
            rect = Rect(*self._snapped(shape.rect[:2]), *shape.rect[2:])
            return shape._replace(rect=rect, clip=shape.clip and self._snapped_rect(shape.clip))
        return super().finished(shape)

    def _snapped_rect(self, rect: Rect) -> Rect:
        """Edge by edge, so that neighbours still meet. What has any size keeps a pixel."""
        if not self._pixel_art:
            return rect
        (x, y), (right, bottom) = self._snapped((rect.x, rect.y)), self._snapped((rect.right, rect.bottom))
        least = self._unit
        return Rect(x, y, max(right - x, least * (rect.width > 0)), max(bottom - y, least * (rect.height > 0)))

    def _box(self, rect: Rect, role: BoxRole) -> list[Shape]:
        box = self._boxes[role]
        if box and (picture := self.icon(box)):
            size = (max(1, math.ceil(rect.width / self._unit)), max(1, math.ceil(rect.height / self._unit)))
            patches = nine_slice(picture.source, box.slices, size, box.tiled)
            return [PatchShape(rect, picture.path, size, patches, not self._pixel_art)]
        if box and box.fill:
            return [self.patch(rect, box.fill, 7)]
        if role in ("selected", "slot"):
            return [
                self.patch(rect, with_alpha(self.colours.accent if role == "selected" else self.colours.text, 40), 5)
            ]
        return super().box(rect, role)


def _box_for(skin: Skin, role: BoxRole) -> SkinBox | None:
    box: SkinBox | None = getattr(skin.boxes, role)
    return _box_for(skin, _STAND_INS[role]) if box is None and role in _STAND_INS else box


def _overridden(colours: Colours, given: SkinColors | None) -> Colours:
    return colours._replace(**given.model_dump(exclude_none=True)) if given else colours
