"""The grid, walls, spawn zones, places and door labels. The painter works in scene pixels."""

import math

import numpy as np
from PySide6.QtCore import QLine, QLineF, QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from doorsmith.backends.qt.images import image_of
from doorsmith.model.map.layers import Layer
from doorsmith.model.scene.spawn_zones import Zone
from doorsmith.model.schema.base import DIRECTIONS
from doorsmith.presentation.view import View
from doorsmith.worlds.zone_areas import bounds, mask_of
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.canvas.drawing import ZONE_COLOUR, draw_archetype, draw_sprites
from doorsmith_editor.ui.canvas.overlays.combat_overlay import draw_combat_marks
from doorsmith_editor.ui.canvas.overlays.door_overlay import draw_arrivals
from doorsmith_editor.ui.rendering.outlines import draw_mask
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.style.icon_font import draw_glyph, glyph

_WALL = 0x8C852C2C
_SOLID_TILE = 0x64623A10  # premultiplied red and orange
GENERATED_COLOUR = "#f0a8ff"
_MAX_SPREAD_TAGS = 60
_MAX_CELLS = 250_000
_SMALLEST_LABELLED_TILE = 10


def draw_grid(painter: QPainter, view: View, canvas_scene: CanvasScene, layer: Layer | None, zoom: float) -> None:
    """Draw a layer's grid. Unlike the other overlays, this works in device pixels."""
    if min(canvas_scene.grid(layer)[0]) * zoom < 10:
        return
    left, top, right, bottom = view.visible()
    area = canvas_scene.cells_in(QRectF(left, top, right - left, bottom - top), layer)
    box = canvas_scene.pixels(area, layer)
    width, height = canvas_scene.grid(layer)[0]
    xs = [view.x + view.pixels(box.left() + index * width) for index in range(area.size[0] + 1)]
    ys = [view.y + view.pixels(box.top() + index * height) for index in range(area.size[1] + 1)]
    painter.setPen(QPen(QColor(0, 0, 0, 36), 0))
    for part in view.stale or [view.area]:
        left, top = max(part.x, xs[0]), max(part.y, ys[0])
        right, bottom = min(part.right - 1, xs[-1]), min(part.bottom - 1, ys[-1])
        if left <= right and top <= bottom:
            painter.drawLines([QLine(x, top, x, bottom) for x in xs if left <= x <= right])
            painter.drawLines([QLine(left, y, right, y) for y in ys if top <= y <= bottom])


def draw_walls(painter: QPainter, canvas_scene: CanvasScene, visible: QRectF) -> None:
    """Tint painted walls red, and solid tiles orange."""
    area = canvas_scene.cells_in(visible, None)
    terrain = canvas_scene.tiles.tilemap
    walls = terrain.walls[area.slices]
    if not walls.size:
        return
    stride = math.ceil(math.sqrt(walls.size / _MAX_CELLS))
    blocked = terrain.blocked(canvas_scene.session.art_cache.tile_catalogue.tilesets, area) if stride == 1 else walls
    colours = np.where(walls[::stride, ::stride], _WALL, np.where(blocked[::stride, ::stride], _SOLID_TILE, 0))
    painter.drawImage(canvas_scene.pixels(area), image_of(colours.astype(np.uint32)))


def draw_zones(painter: QPainter, canvas_scene: CanvasScene, visible: QRectF, chosen: Zone | None) -> None:
    """Draw the spawn zones' areas, and what they will spawn."""
    area = canvas_scene.cells_in(visible)
    zones = canvas_scene.scene.model.zones
    for zone in zones:
        fill = 80 if zone is chosen else 25
        if not (zone.area and all(area.size)):
            continue
        if area.size[0] * area.size[1] <= _MAX_CELLS:
            draw_mask(painter, canvas_scene.pixels(area), mask_of(zone.area, area), ZONE_COLOUR, fill)
        else:
            for block in zone.area:
                painter.fillRect(canvas_scene.pixels(bounds([block])), theme.translucent(ZONE_COLOUR, 80))
    if zones:
        draw_sprites(painter, canvas_scene, canvas_scene.zone_sprites, 0.75)


def draw_landmarks(painter: QPainter, canvas_scene: CanvasScene, visible: QRectF, zoom: float, zones: bool) -> None:
    """Draw places, the player's spawn and door labels, and the zones' names if `zones`."""
    session = canvas_scene.session
    model = canvas_scene.scene.model
    side = canvas_scene.dimensions.tile_size
    places = canvas_scene.places
    spawn = model.spawn or (canvas_scene.generated.model.spawn if canvas_scene.generated.generated_map else None)
    near = visible.adjusted(-3 * side, -3 * side, 3 * side, 3 * side)
    unit = side * zoom
    if spawn is not None and spawn in places:
        draw_archetype(painter, canvas_scene, session.project.game.model.player, places[spawn], 0.9)
    if unit >= _SMALLEST_LABELLED_TILE:
        draw_arrivals(painter, canvas_scene, near)
    captions = draw_combat_marks(painter, canvas_scene)
    to_widget = painter.transform()
    painter.save()
    painter.resetTransform()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    tags = [(to_widget.map(centre) + QPointF(0, unit / 2 + 14), text, theme.TEXT) for centre, text in captions]
    selected = session.selected_in(canvas_scene.scene)
    painter.setPen(QPen(QColor(theme.over_art(theme.TEXT)), 1.5, Qt.PenStyle.DotLine))
    for index, anchor in canvas_scene.anchored:
        if anchor in places and (anchor in selected or canvas_scene.entities[index].id in selected):
            ends = (QPointF(*canvas_scene.entities[index].pos) * side, QPointF(*places[anchor]) * side)
            painter.drawLine(to_widget.map(QLineF(*ends)))
    for name, point in places.items():
        if near.contains(centre := QPointF(*point) * side):
            spot = to_widget.map(centre)
            generated = name not in model.places
            if name != spawn or unit < _SMALLEST_LABELLED_TILE:
                draw_place(painter, spot, generated)
            text = f"{name} (spawn)" if name == spawn else name
            tags.append((spot + QPointF(0, unit / 2 + 10), text, GENERATED_COLOUR if generated else theme.PLACE))
    for entity, door in canvas_scene.doors:
        if near.contains(centre := QPointF(*entity.pos) * side):
            target = session.project_index.by_id.get(door.to or "")
            direction = QPointF(*DIRECTIONS[entity.facing])
            spot = to_widget.map(centre)
            _draw_exit_arrow(painter, spot + direction * (unit * 0.62), direction, min(6, unit / 4))
            arrival = canvas_scene.arrivals.through(door) if unit >= _SMALLEST_LABELLED_TILE else None
            blocked = arrival is not None and arrival.blocked
            text = f"to {target.model.title}{' (blocked)' if blocked else ''}" if target else "leads nowhere"
            top = to_widget.map(canvas_scene.boxes_of((entity.id,))[0].topLeft()).y()
            tags.append(
                (
                    QPointF(spot.x(), min(top, spot.y() - unit * 0.8) - 12),
                    text,
                    theme.ACCENT if target and not blocked else theme.ERROR,
                )
            )
    for entity in canvas_scene.shuffled if unit >= _SMALLEST_LABELLED_TILE else ():
        if near.contains(QPointF(*entity.pos) * side):
            _draw_shuffle_mark(painter, to_widget.map(canvas_scene.boxes_of((entity.id,))[0].topRight()))
    for zone in (zone for zone in model.zones if zones and zone.area):
        first = canvas_scene.pixels(bounds(zone.area[:1]))
        spot = to_widget.map(QPointF(first.center().x(), first.top())) - QPointF(0, 12)
        tags.append((spot, f"{zone.id} × {zone.count}", GENERATED_COLOUR))
    if unit >= _SMALLEST_LABELLED_TILE:
        _draw_tags(painter, tags, to_widget.mapRect(visible))
    painter.restore()


def _draw_tags(painter: QPainter, tags: list[tuple[QPointF, str, str]], viewport: QRectF) -> None:
    """Draw labels. One that would overlap another moves down, unless there are too many for that to help."""
    taken: list[QRectF] = []
    for centre, text, colour in tags:
        box = QRectF(0, 0, min(painter.fontMetrics().horizontalAdvance(text), 190), 19)
        box.moveCenter(centre)
        if viewport.contains(centre):  # keep the label of a door at the view's edge in view
            box.moveLeft(max(viewport.left() + 4, min(box.left(), viewport.right() - box.width() - 4)))
        for _ in range(2 if len(tags) <= _MAX_SPREAD_TAGS else 0):
            if other := next(filter(box.intersects, taken), None):
                box.moveTop(other.bottom())
        taken.append(box)
        draw_tag(painter, box.center(), text, colour)


def draw_place(painter: QPainter, spot: QPointF, generated: bool, size: float = 6) -> None:
    """Draw a place's marker: a disc if it is hand-made, and a diamond if it is generated."""
    painter.setPen(QPen(QColor(theme.over_art(theme.LINE)), size / 3))
    painter.setBrush(QColor(GENERATED_COLOUR if generated else theme.over_art(theme.PLACE)))
    if generated:
        painter.drawPolygon([spot + QPointF(*direction) * size * 1.3 for direction in DIRECTIONS.values()])
    else:
        painter.drawEllipse(spot, size, size)


def _draw_shuffle_mark(painter: QPainter, spot: QPointF) -> None:
    ink = theme.over_art(theme.LINE)
    painter.setPen(QPen(QColor(ink), 1.5))
    painter.setBrush(QColor(GENERATED_COLOUR))
    painter.drawEllipse(QPointF(spot.toPoint()), 9, 9)
    draw_glyph(painter, QRect(spot.toPoint() - QPoint(8, 8), QSize(16, 16)), glyph("shuffle-variant"), ink)


def _draw_exit_arrow(painter: QPainter, base: QPointF, direction: QPointF, size: float) -> None:
    """Mark the side of a door on which the player comes out."""
    half_width = QPointF(-direction.y(), direction.x()) * size
    painter.setPen(QPen(QColor(theme.over_art(theme.LINE)), 1.5, j=Qt.PenJoinStyle.RoundJoin))
    painter.setBrush(QColor(theme.over_art(theme.ACCENT)))
    painter.drawPolygon([base + half_width, base + direction * size * 1.3, base - half_width])
