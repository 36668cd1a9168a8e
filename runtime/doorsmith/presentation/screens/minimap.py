"""The HUD's small map. It is laid out anew only when the room, or what is known of the map, changes."""

from doorsmith.mechanics.map.exploration import known_rooms, marks_in
from doorsmith.presentation.geometry import Rect, Size
from doorsmith.presentation.screens.map_shapes import MapView, link_shapes, mark_shapes, marks_in_view, room_shapes
from doorsmith.presentation.shapes import Shape
from doorsmith.presentation.ui.style import Style
from doorsmith.scenes.context import RunContext
from doorsmith.screens.map_panel import KnownRoom

_SIZE = (156, 116)
_SCREEN_MARGIN = 12
_ROOM_SHARE = 0.7
"""Of the minimap, for the room that the player is in. Its neighbours show in the rest."""
_STEP = 2
"""The player's mark moves by this much at a time, since a browser redraws the whole UI when any of it changes."""


def minimap_rect(corner: str, screen: Size) -> Rect:
    x = _SCREEN_MARGIN if "left" in corner else screen[0] - _SCREEN_MARGIN - _SIZE[0]
    y = _SCREEN_MARGIN if "top" in corner else screen[1] - _SCREEN_MARGIN - _SIZE[1]
    return Rect(x, y, *_SIZE)


class Minimap:
    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._key: object = None
        self._shapes: list[Shape] = []
        self._here: tuple[KnownRoom, MapView] | None = None

    def place(self, screen: Size) -> Rect | None:
        """None while it is not shown."""
        context = self._context
        hud = context.build.game.hud
        if not (hud.minimap and context.scene_id in context.build.map_rooms and context.holds(hud.minimap_when)):
            return None
        return minimap_rect(hud.minimap_corner, screen)

    def shapes(self, style: Style, place: Rect) -> list[Shape]:
        context = self._context
        state = context.state
        # The latches hold one for each scene visited, so they are compared, and copied only when they differ.
        key = (style, place, context.scene, id(context.build), state.checkpoint, state.latches, state.inventory)
        if (key, state.variables) != self._key:
            self._key = ((*key[:-2], set(state.latches), dict(state.inventory)), dict(state.variables))
            self._lay_out(style, place)
        if self._here is None:
            return self._shapes
        room, view = self._here
        x, y = view.to_screen(room.point(context.player.position))
        at = round(x / _STEP) * _STEP, round(y / _STEP) * _STEP
        return [*self._shapes, *(mark_shapes(style, "player", at, small=True) if view.area.contains(at) else ())]

    def _lay_out(self, style: Style, place: Rect) -> None:
        context = self._context
        rooms = known_rooms(context)
        here = rooms[context.scene_id or ""]
        area = place.expanded(-style.padding("hud") - 3)
        view = MapView(area, here.centre, _ROOM_SHARE * min(area.width / here.box[2], area.height / here.box[3]))
        colours = style.on("hud")
        near = view.in_sight(rooms.values())
        marks = list(marks_in(context, rooms, here))
        self._here = here, view
        self._shapes = [
            *style.box(place, "hud"),
            *(shape for mark in marks for shape in link_shapes(view, rooms, here, mark, colours.dim)),
            *(shape for room in near for shape in room_shapes(colours, view, room, room is here, room is here)),
            *marks_in_view(style, view, marks, small=True),
        ]
