"""The map's screen: the rooms, the name of the selected one, the share of items found, and a legend."""

import math
from functools import partial

from doorsmith.core.texts import shown, tr
from doorsmith.presentation.geometry import Point, Rect, Size
from doorsmith.presentation.screens.item_shapes import empty_shapes
from doorsmith.presentation.screens.map_shapes import MapView, link_shapes, mark_shapes, marks_in_view, room_shapes
from doorsmith.presentation.screens.window import BAR_HEIGHT, GAP, Controller, Window, corner_marks
from doorsmith.presentation.shapes import Shape
from doorsmith.presentation.ui.entries import OUT_OF_SIGHT, PanelLayout
from doorsmith.presentation.ui.style import Style
from doorsmith.screens.map_panel import ZOOMS, MapPanel

_ROOM_SIDES = (96, 200)
"""The least and the most that the longer side of a typical room takes, before zooming."""
_MARGIN = 20
_MOST_PLANS = 60
_MOST_MARKED = 150
"""With more rooms in sight than these, they are plain boxes, and then lose their marks and lines too."""
_SMALLEST_WITH_PICTURES = 64
_EASING = 14.0
_PLUS = ("..##..", "..##..", "######", "######", "..##..", "..##..")
_MINUS = ("######", "######")
_LEGEND = {
    "player": tr("You", "map"),
    "unexplored": tr("Unexplored", "map"),
    "lock": tr("Locked", "map"),
    "last checkpoint": tr("Checkpoint", "map"),
    "checkpoint": tr("Checkpoint", "map"),
    "shop": tr("Shop", "map"),
}


class MapScreen:
    """Lays one map panel out. The view glides to where the panel wants it, and the layout is kept while it rests."""

    def __init__(self, panel: MapPanel) -> None:
        self._view: MapView | None = None
        self._seconds = 0.0
        self._kept: tuple[object, PanelLayout] | None = None
        self._is_gliding = False
        boxes = [room.box for room in panel.rooms] or [(0, 0, 1, 1)]
        left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
        right, bottom = max(box[0] + box[2] for box in boxes), max(box[1] + box[3] for box in boxes)
        self._bounds = Rect(left, top, right - left, bottom - top)
        self._typical_side = sorted(max(box[2:]) for box in boxes)[len(boxes) // 2]
        self._kinds = {mark.kind for marks in panel.page.marks.values() for mark in marks} | {"player"}

    def lay_out(
        self, style: Style, screen: Size, panel: MapPanel, controller: Controller, seconds: float
    ) -> PanelLayout:
        """`seconds` is the real time."""
        passed, self._seconds = seconds - self._seconds, seconds
        labels = shown(panel.heading), style.measure(Window.hint_text([("use", "")]))
        key = (style, screen, panel.selected, panel.centre, panel.zoom, controller.is_touch, labels)
        if self._is_gliding or not self._kept or self._kept[0] != key:
            self._kept = key, self._lay_out(style, screen, panel, controller, passed)
        return self._kept[1]

    def drag(self, panel: MapPanel, by: Point) -> None:
        """Move the rooms by so many UI units, at once."""
        if view := self._view:
            centre = view.centre[0] - by[0] / view.scale, view.centre[1] - by[1] / view.scale
            self._view = view._replace(centre=self._within_bounds(view._replace(centre=centre)))
            panel.centre = self._view.centre

    def _lay_out(
        self, style: Style, screen: Size, panel: MapPanel, controller: Controller, passed: float
    ) -> PanelLayout:
        window = Window(style, screen, panel, controller, [("use", tr("Zoom", "map"))])
        window.title_or_tabs(controller)
        if not panel.rooms:
            window.shapes += empty_shapes(style, window.content, tr("There is no map of this place.", "map"))
            return PanelLayout(window.shapes, [], window.areas)
        area = self._captions(window, panel)
        window.shapes += style.box(area, "slot")
        view = self._glide(area.expanded(-style.padding("slot")), panel, passed)
        window.shapes += _room_shapes(style, view, panel)
        self._buttons(window, view, panel)
        in_sight = {room.id for room in view.in_sight(panel.rooms)}
        rects = [(room.id in in_sight and view.clipped(view.rect_of(room))) or OUT_OF_SIGHT for room in panel.rooms]
        return PanelLayout(window.shapes, rects, window.areas)

    def _captions(self, window: Window, panel: MapPanel) -> Rect:
        """Gives what is left for the rooms."""
        style = window.style
        page = panel.page
        content = window.content
        room = panel.rooms[panel.selected]
        name = panel.entries[panel.selected].text
        if page.total_items:
            share = tr("Items found: {percent}%", "map", percent=100 * sum(page.found.values()) // page.total_items)
            width = min(math.ceil(style.measure(share, "small")[0]) + 4, window.spare.width)
            rect = window.spare.inset(window.spare.width - width, 0, 0, 0)
            window.shapes.append(style.fitted(style.text(rect, share, "small", "left")))
        height = math.ceil(style.measure(name)[1]) + GAP
        line = Rect(content.x + 4, content.bottom - height + GAP / 2, content.width - 8, height)
        if room.visited and room.room.finds:
            name = tr(
                "{room} ({found} of {all} found)", "map", room=name, found=page.found[room.id], all=len(room.room.finds)
            )
        width = min(math.ceil(style.measure(name)[0]) + 4, line.width)
        title = style.text(line._replace(width=width), name, alignment="left", colour=style.colours.title)
        legend_line = line._replace(y=line.y - height) if window.is_upright else line.inset(width + 2 * GAP, 0, 0, 0)
        window.shapes += [style.fitted(title), *self._legend(style, legend_line, window.is_upright)]
        return content.inset(0, 0, 0, height * (1 + window.is_upright))

    def _legend(self, style: Style, line: Rect, from_left: bool) -> list[Shape]:
        """As many of the marks in use as fit."""
        kinds = [kind for kind in _LEGEND if kind in self._kinds]
        kinds = [kind for kind in kinds if kind != "checkpoint" or "last checkpoint" not in kinds]
        widths = [math.ceil(style.measure(_LEGEND[kind], "tiny")[0]) + 36 for kind in kinds]
        while sum(widths) > line.width and widths:
            widths.pop()
        x = line.x if from_left else line.right - sum(widths)
        shapes: list[Shape] = []
        for kind, width in zip(kinds, widths, strict=False):
            rect = Rect(x + 24, line.y, width - 24, line.height)
            shapes += mark_shapes(style, kind, (x + 10, line.centre[1]))
            shapes.append(style.text(rect, _LEGEND[kind], "tiny", "left", style.colours.dim))
            x += width
        return shapes

    def _glide(self, area: Rect, panel: MapPanel, passed: float) -> MapView:
        bounds = self._bounds
        fit = min((area.width - 2 * _MARGIN) / bounds.width, (area.height - 2 * _MARGIN) / bounds.height)
        least, most = (side / self._typical_side for side in _ROOM_SIDES)
        least = fit if fit > least * 0.7 else least  # it nearly fits, so show it whole
        goal = MapView(area, panel.centre, max(least, min(fit, most)) * ZOOMS[panel.zoom])
        goal = goal._replace(centre=self._within_bounds(goal))
        view = self._view
        self._is_gliding = False
        if view and view.area == area:
            far = math.dist(view.centre, goal.centre) * goal.scale
            self._is_gliding = far > 2 or abs(view.scale / goal.scale - 1) > 0.01
        if view and self._is_gliding:
            share = min(1.0, passed * _EASING)
            x, y = (now + (wanted - now) * share for now, wanted in zip(view.centre, goal.centre, strict=True))
            goal = MapView(area, (x, y), view.scale + (goal.scale - view.scale) * share)
        self._view = goal
        return goal

    def _within_bounds(self, view: MapView) -> Point:
        """The nearest centre that leaves no more of the view empty than it must."""
        bounds = self._bounds
        centre = []
        for wanted, start, length, room in zip(view.centre, bounds[:2], bounds[2:], view.area[2:], strict=True):
            reach = min((room / 2 - _MARGIN) / view.scale, length / 2)
            centre.append(min(max(wanted, start + reach), start + length - reach))
        return centre[0], centre[1]

    def _buttons(self, window: Window, view: MapView, panel: MapPanel) -> None:
        """To zoom, and an arrow at each side beyond which there is more."""
        area = view.area
        for step, glyph in ((1, _PLUS), (-1, _MINUS)):
            rect = Rect(area.right - BAR_HEIGHT, area.y + (step < 0) * (BAR_HEIGHT + 4), BAR_HEIGHT, BAR_HEIGHT)
            window.shapes += view.fills([rect.expanded(-2)], window.style.colours.empty)
            window.button(rect, glyph, partial(panel.zoom_to, panel.zoom + step), 0 <= panel.zoom + step < len(ZOOMS))
        for way in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            goal = (
                view.centre[0] + way[0] * area.width / 2 / view.scale,
                view.centre[1] + way[1] * area.height / 2 / view.scale,
            )
            goal = self._within_bounds(view._replace(centre=goal))
            if math.dist(goal, self._within_bounds(view)) * view.scale > _MARGIN:
                tip = area.centre[0] + way[0] * (area.width / 2 - 12), area.centre[1] + way[1] * (area.height / 2 - 12)
                window.shapes += view.fills([Rect.around(tip, 24, 24)], window.style.colours.empty)
                window.shapes += window.style.arrow(tip, way, window.style.colours.text)
                window.on_click(Rect.around(tip, 48, 48), partial(setattr, panel, "centre", goal))


def _room_shapes(style: Style, view: MapView, panel: MapPanel) -> list[Shape]:
    page = panel.page
    colours = style.colours
    rooms = view.in_sight(panel.rooms)
    selected = panel.rooms[panel.selected]
    marked = rooms if len(rooms) <= _MOST_MARKED else [selected]
    shapes: list[Shape] = []
    for room in marked:
        shapes += (
            each for mark in page.marks[room.id] for each in link_shapes(view, page.rooms, room, mark, colours.dim)
        )
    for room in rooms:
        shapes += room_shapes(style.on("scene"), view, room, room.id == page.here, len(rooms) <= _MOST_PLANS)
    for mark in page.marks[selected.id]:
        shapes += link_shapes(view, page.rooms, selected, mark, colours.accent)
    brackets = corner_marks(view.rect_of(selected).expanded(5), colours.text)
    shapes += view.fills((each.rect for each in brackets), colours.text)
    for room in marked:
        side = max(room.box[2:]) * view.scale
        marks = [mark for mark in page.marks[room.id] if side >= _SMALLEST_WITH_PICTURES / 2 or mark.kind == "lock"]
        shapes += marks_in_view(style, view, marks, small=side < _SMALLEST_WITH_PICTURES)
    if page.player and view.area.expanded(-7).contains(at := view.to_screen(page.player)):
        shapes += mark_shapes(style, "player", at)
    return shapes
