"""Shows where doors lead: the player at each arrival point, and a preview of a door's destination."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

from doorsmith.backends.qt.conversions import pixel_rect
from doorsmith.backends.qt.images import PIXEL_FORMAT
from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Placement
from doorsmith.model.schema.base import DIRECTIONS
from doorsmith.presentation.view import View
from doorsmith.worlds.clearance import MARGIN, entities_in
from doorsmith.worlds.generated_scene import generate_scene
from doorsmith_editor.project.links.world_map import opposite
from doorsmith_editor.project.painting.cell_shapes import rect_between
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.canvas.door_arrivals import DoorArrival
from doorsmith_editor.ui.canvas.overlays.tags import Tag, square_around
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme

_DESTINATION_BOX = QRectF(0, 0, 208, 144)
_DESTINATION_TILE_SIZE = 24
_BLOCKED = QColor(255, 40, 40, 190)


def draw_arrivals(painter: QPainter, canvas_scene: CanvasScene, near: QRectF) -> list[QRectF]:
    """Draw the player wherever a door or an action leads into this scene, and give those cells. In scene pixels."""
    cells = []
    side = canvas_scene.dimensions.tile_size
    places = canvas_scene.places
    spawn = canvas_scene.generated.model.spawn
    for name in canvas_scene.entrances:
        boxes = canvas_scene.boxes_of((name,)) if name else []
        if boxes and not near.intersects(boxes[0]):
            continue
        arrival = canvas_scene.arrivals.at(canvas_scene.scene, name)
        if arrival.blocked or arrival.point != places.get(spawn or ""):
            _draw_player(painter, canvas_scene.session, arrival, side)
        cells.append(square_around(QPointF(*arrival.point) * side, side))
    return cells


def draw_door_marks(
    painter: QPainter, canvas_scene: CanvasScene, to_widget: QTransform, near: QRectF, tagged: bool
) -> list[Tag]:
    """Draw each door's way out, in the widget's pixels. Gives their tags, which go on the wall behind them."""
    side = canvas_scene.dimensions.tile_size
    unit = side * to_widget.m11()
    tags = []
    for entity, door in [*canvas_scene.doors, *((each, None) for each in _shut_doorways(canvas_scene))]:
        if near.contains(centre := QPointF(*entity.pos) * side):
            direction = QPointF(*DIRECTIONS[entity.facing])
            _draw_exit_arrow(painter, to_widget.map(centre) + direction * (unit * 0.62), direction, min(6, unit / 4))
            if tagged:
                text, colour = _caption(canvas_scene, door) if door else ("way in only", theme.DIM)
                box = to_widget.mapRect(canvas_scene.boxes_of((entity.id,))[0])
                tags.append(Tag(text, colour, box, opposite(entity.facing)))
    return tags


def _shut_doorways(canvas_scene: CanvasScene) -> list[Placement]:
    """The far ends of one-way wires."""
    doors = {entity.id for entity, _ in canvas_scene.doors}
    names = canvas_scene.entrances - doors - canvas_scene.places.keys() - {None}
    entities = filter(None, (canvas_scene.scene.entity(name or "") for name in sorted(names, key=str)))
    return [each for each in entities if "door" in each.components.model_fields_set]


def _caption(canvas_scene: CanvasScene, door: Door) -> tuple[str, str]:
    session = canvas_scene.session
    if (arrival := canvas_scene.arrivals.through(door)) is None:
        return "leads nowhere", theme.ERROR
    text = f"to {arrival.scene.model.title}"
    if arrival.blocked:
        return f"{text} (blocked)", theme.ERROR
    return f"{text} · {session.project.game.model.item_title(door.needs)}" if door.needs else text, theme.ACCENT


def _draw_exit_arrow(painter: QPainter, base: QPointF, direction: QPointF, size: float) -> None:
    """Mark the side of a door on which the player comes out."""
    half_width = QPointF(-direction.y(), direction.x()) * size
    painter.setPen(QPen(QColor(theme.over_art(theme.LINE)), 1.5, j=Qt.PenJoinStyle.RoundJoin))
    painter.setBrush(QColor(theme.over_art(theme.ACCENT)))
    painter.drawPolygon([base + half_width, base + direction * size * 1.3, base - half_width])


def destination_picture(session: Session, arrival: DoorArrival, ratio: float) -> QImage:
    """A small picture of the scene around an arrival point."""
    art_cache = session.art_cache
    tiles = session.art_cache.tiles(arrival.scene)
    side = tiles.tilemap.dimensions.tile_size
    cell = (int(arrival.point[0]), int(arrival.point[1]))
    image = QImage((_DESTINATION_BOX.size() * ratio).toSize(), PIXEL_FORMAT)
    image.fill(QColor(theme.CANVAS))
    origin = ((_DESTINATION_BOX.center() - QPointF(*arrival.point) * _DESTINATION_TILE_SIZE) * ratio).toPoint()
    view = View(_DESTINATION_TILE_SIZE * ratio / side, origin.x(), origin.y(), pixel_rect(image.rect()))
    entities = entities_in(
        generate_scene(session.project, arrival.scene).model.entities, rect_between(cell, cell).expanded(MARGIN)
    )
    with QPainter(image) as painter:
        art_cache.draw_scene(painter, view, tiles, art_cache.sprite_batch(tuple(entities)))
        painter.translate(origin)
        painter.scale(view.scale, view.scale)
        _draw_player(painter, session, arrival, side, 0.9)
    return image


def draw_destination(painter: QPainter, picture: QImage, arrival: DoorArrival, viewport: QRectF, door: QPointF) -> None:
    """Draw a destination's picture in the corner of the widget that is furthest from the door."""
    card = QRectF(_DESTINATION_BOX)
    inner = viewport.adjusted(12, 12, -12, -12)
    card.moveLeft(inner.left() if door.x() > viewport.center().x() else inner.right() - card.width())
    card.moveTop(inner.top() if door.y() > viewport.center().y() else inner.bottom() - card.height())
    colour = theme.ERROR if arrival.blocked else theme.ACCENT
    painter.fillRect(card.adjusted(-4, -4, 4, 4), QColor(theme.CANVAS))
    painter.drawImage(card, picture)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(colour), 2, j=Qt.PenJoinStyle.MiterJoin))
    painter.drawRect(card)
    draw_tag(painter, QPointF(card.center().x(), card.top() + 14), arrival.scene.model.title, theme.TEXT)
    text = "The way out is blocked" if arrival.blocked else "The player comes out here"
    draw_tag(painter, QPointF(card.center().x(), card.bottom() - 14), text, colour)


def _draw_player(painter: QPainter, session: Session, arrival: DoorArrival, side: int, opacity: float = 0.5) -> None:
    art_cache = session.art_cache
    x, y = arrival.point
    appearance = art_cache.appearance(session.project.game.model.player)
    left, top, width, height = art_cache.sprites.extent(appearance)
    box = QRectF((x + left) * side, (y + top) * side, width * side, height * side)
    across, down = (min(max(1, round(each)), 1024) for each in painter.deviceTransform().mapRect(box).size().toTuple())
    picture = art_cache.sprite_image(appearance, across, down, arrival.facing).convertToFormat(PIXEL_FORMAT)
    if arrival.blocked:
        with QPainter(picture) as tinting:
            tinting.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
            tinting.fillRect(picture.rect(), _BLOCKED)
    painter.setOpacity(0.95 if arrival.blocked else opacity)
    painter.drawImage(box, picture)
    painter.setOpacity(1)
