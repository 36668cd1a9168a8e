"""Shows where doors lead: the player at each arrival point, and a preview of a door's destination."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from doorsmith.backends.qt.conversions import pixel_rect
from doorsmith.backends.qt.images import PIXEL_FORMAT
from doorsmith.presentation.view import View
from doorsmith.worlds.clearance import MARGIN, entities_in
from doorsmith.worlds.generated_scene import generate_scene
from doorsmith_editor.project.painting.cell_shapes import rect_between
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.canvas.door_arrivals import DoorArrival
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme

_DESTINATION_BOX = QRectF(0, 0, 208, 144)
_DESTINATION_TILE_SIZE = 24
_BLOCKED = QColor(255, 40, 40, 190)


def draw_arrivals(painter: QPainter, canvas_scene: CanvasScene, near: QRectF) -> None:
    """Draw the player at each point in this scene that a door or an action leads to, in scene pixels."""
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
