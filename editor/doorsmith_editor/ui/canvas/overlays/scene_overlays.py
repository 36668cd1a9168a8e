"""The grid, walls, spawn zones, places and door labels. The painter works in scene pixels."""

import math
from collections.abc import Callable
from dataclasses import replace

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
from doorsmith_editor.ui.canvas.overlays.door_overlay import draw_arrivals, draw_door_marks
from doorsmith_editor.ui.canvas.overlays.relation_overlay import draw_relations
from doorsmith_editor.ui.canvas.overlays.tags import Tag, TagLayer, square_around
from doorsmith_editor.ui.canvas.overlays.tile_action_overlay import draw_tile_actions
from doorsmith_editor.ui.canvas.toolbox import ToolState
from doorsmith_editor.ui.rendering.outlines import draw_mask
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.style.icon_font import draw_glyph, glyph

_WALL = 0x8C852C2C
_SOLID_TILE = 0x64623A10  # premultiplied red and orange
_GREYS = 0x8C787C8C, 0x64565964
GENERATED_COLOUR = "#f0a8ff"
_MOST_AVOIDED = 120
_MAX_CELLS = 250_000
_SMALLEST_LABELLED_TILE = 10


def draw_grid(painter: QPainter, view: View, canvas_scene: CanvasScene, layer: Layer | None, zoom: float) -> None:
    """Draw a layer's grid. Unlike the other overlays, this works in device pixels."""
    if min(canvas_scene.grid(layer)[0]) * zoom < 10:
        return
    width, height = canvas_scene.grid(layer)[0]
    painter.setPen(QPen(QColor(0, 0, 0, 36), 0))
    for part in view.stale or [view.area]:
        left, top, right, bottom = replace(view, area=part.expanded(1)).visible()
        box = canvas_scene.pixels(canvas_scene.cells_in(QRectF(left, top, right - left, bottom - top), layer), layer)
        if box.isEmpty():
            continue
        xs = [view.x + view.pixels(x) for x in range(int(box.left()), int(box.right()) + 1, width)]
        ys = [view.y + view.pixels(y) for y in range(int(box.top()), int(box.bottom()) + 1, height)]
        left, top = max(part.x, xs[0]), max(part.y, ys[0])
        right, bottom = min(part.right - 1, xs[-1]), min(part.bottom - 1, ys[-1])
        if left <= right and top <= bottom:
            painter.drawLines([QLine(x, top, x, bottom) for x in xs if left <= x <= right])
            painter.drawLines([QLine(left, y, right, y) for y in ys if top <= y <= bottom])


def draw_walls(painter: QPainter, canvas_scene: CanvasScene, visible: QRectF, in_grey: bool) -> None:
    """Tint painted walls red and solid tiles orange, or both grey where those colours have another meaning."""
    area = canvas_scene.cells_in(visible, None)
    terrain = canvas_scene.tiles.tilemap
    walls = terrain.walls[area.slices]
    if not walls.size:
        return
    stride = math.ceil(math.sqrt(walls.size / _MAX_CELLS))
    blocked = terrain.blocked(canvas_scene.session.art_cache.tile_catalogue.tilesets, area) if stride == 1 else walls
    wall, solid_tile = _GREYS if in_grey else (_WALL, _SOLID_TILE)
    colours = np.where(walls[::stride, ::stride], wall, np.where(blocked[::stride, ::stride], solid_tile, 0))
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


def draw_landmarks(
    painter: QPainter,
    canvas_scene: CanvasScene,
    visible: QRectF,
    zoom: float,
    tool_state: ToolState,
    handles: Callable[[], list[QRectF]],
    tag_layer: TagLayer,
) -> None:
    """Draw places, the player's spawn, doors' marks and links, and their tags, which keep off `handles`."""
    session = canvas_scene.session
    model = canvas_scene.scene.model
    side = canvas_scene.dimensions.tile_size
    places = canvas_scene.places
    spawn = model.spawn or (canvas_scene.generated.model.spawn if canvas_scene.generated.generated_map else None)
    near = visible.adjusted(-3 * side, -3 * side, 3 * side, 3 * side)
    unit = side * zoom
    if spawn is not None and spawn in places:
        draw_archetype(painter, canvas_scene, session.project.game.model.player, places[spawn], 0.9)
    ghosts = draw_arrivals(painter, canvas_scene, near) if unit >= _SMALLEST_LABELLED_TILE else []
    tile_action_tags = draw_tile_actions(painter, canvas_scene, visible)
    if spawn is not None and spawn in places:
        ghosts.append(square_around(QPointF(*places[spawn]) * side - QPointF(0, side / 2), side))  # the player's head
    captions = draw_combat_marks(painter, canvas_scene)
    to_widget = painter.transform()
    painter.save()
    painter.resetTransform()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    tags = [Tag(text, theme.TEXT, square_around(to_widget.map(centre), unit)) for centre, text in captions]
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
            tags.append(Tag(text, GENERATED_COLOUR if generated else theme.PLACE, square_around(spot, unit)))
    tags += draw_door_marks(painter, canvas_scene, to_widget, near, unit >= _SMALLEST_LABELLED_TILE)
    tags += draw_relations(painter, canvas_scene, to_widget, tool_state.links_are_shown)
    tags += tile_action_tags
    for entity in canvas_scene.shuffled if unit >= _SMALLEST_LABELLED_TILE else ():
        if near.contains(QPointF(*entity.pos) * side):
            _draw_shuffle_mark(painter, to_widget.map(canvas_scene.boxes_of((entity.id,))[0].topRight()))
    for zone in (zone for zone in model.zones if tool_state.zones_are_shown and zone.area):
        first = to_widget.mapRect(canvas_scene.pixels(bounds(zone.area[:1])))
        tags.append(Tag(f"{zone.id} × {zone.count}", GENERATED_COLOUR, first, "north"))
    viewport = to_widget.mapRect(visible)
    tags = [tag for tag in tags if unit >= _SMALLEST_LABELLED_TILE and to_widget.mapRect(near).intersects(tag.beside)]
    obstacles = [*_entity_boxes(canvas_scene, near), *ghosts, *handles()] if tags else []
    tag_layer.draw(painter, tags, [*map(to_widget.mapRect, obstacles)], viewport)
    painter.restore()


def _entity_boxes(canvas_scene: CanvasScene, near: QRectF) -> list[QRectF]:
    """In a crowd there is no free spot for a tag, so then only those of the doors."""
    x, y = canvas_scene.sprite_batch.positions[: len(canvas_scene.entities)].T
    side = canvas_scene.dimensions.tile_size
    in_columns = np.flatnonzero(np.abs(x - near.center().x() / side) <= near.width() / 2 / side)
    shown = in_columns[np.abs(y[in_columns] - near.center().y() / side) <= near.height() / 2 / side].tolist()
    if len(shown) > _MOST_AVOIDED:
        return canvas_scene.boxes_of(tuple(entity.id for entity, _ in canvas_scene.doors[:_MOST_AVOIDED]))
    return canvas_scene.boxes_of(tuple(canvas_scene.entities[index].id for index in shown))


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
