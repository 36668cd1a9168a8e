"""Showing where doors lead: ghosts where the player comes out, and a look through the door in hand."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from doorsmith.qt.images import PIXEL_FORMAT
from doorsmith.qt.scenery import paint_scenery
from doorsmith.qt.view import View
from doorsmith.worlds.clearance import MARGIN, standing_in
from doorsmith.worlds.grown import grown
from doorsmith_editor.project.painting import spanned
from doorsmith_editor.ui import theme
from doorsmith_editor.ui.canvas.arrivals import Arrival
from doorsmith_editor.ui.canvas.surface import Surface
from doorsmith_editor.ui.session import Session
from doorsmith_editor.ui.widgets import draw_tag

_PEEK = QRectF(0, 0, 208, 144)
_PEEK_TILE = 24
_BLOCKED = QColor(255, 40, 40, 190)


def draw_arrivals(painter: QPainter, surface: Surface, near: QRectF) -> None:
    """A ghost at each spot of this scene that something leads to. The painter works in scene pixels."""
    side, places = surface.measures.tile_size, surface.places
    spawn = surface.grown.model.spawn
    for name in surface.entrances:
        boxes = surface.outlines((name,)) if name else []
        if boxes and not near.intersects(boxes[0]):
            continue
        arrival = surface.arrivals.at(surface.scene, name)
        if arrival.blocked or arrival.point != places.get(spawn or ""):
            _draw_player(painter, surface.session, arrival, side)


def peek_picture(session: Session, arrival: Arrival, ratio: float) -> QImage:
    """The far side of a door."""
    studio, tiles = session.studio, session.studio.tiles(arrival.scene)
    side, cell = tiles.terrain.measures.tile_size, (int(arrival.point[0]), int(arrival.point[1]))
    image = QImage((_PEEK.size() * ratio).toSize(), PIXEL_FORMAT)
    image.fill(QColor(theme.CANVAS))
    origin = ((_PEEK.center() - QPointF(*arrival.point) * _PEEK_TILE) * ratio).toPoint()
    view = View(_PEEK_TILE * ratio / side, origin.x(), origin.y(), image.rect())
    entities = standing_in(grown(session.project, arrival.scene).model.entities, spanned(cell, cell).grown(MARGIN))
    with QPainter(image) as painter:
        paint_scenery(painter, view, tiles, studio.sprites, studio.crowd(tuple(entities)))
        painter.translate(origin)
        painter.scale(view.scale, view.scale)
        _draw_player(painter, session, arrival, side, 0.9)
    return image


def draw_peek(painter: QPainter, picture: QImage, arrival: Arrival, room: QRectF, door: QPointF) -> None:
    """In the corner of the widget that is furthest from the door."""
    card, inner = QRectF(_PEEK), room.adjusted(12, 12, -12, -12)
    card.moveLeft(inner.left() if door.x() > room.center().x() else inner.right() - card.width())
    card.moveTop(inner.top() if door.y() > room.center().y() else inner.bottom() - card.height())
    colour = theme.ERROR if arrival.blocked else theme.ACCENT
    painter.fillRect(card.adjusted(-4, -4, 4, 4), QColor(theme.CANVAS))
    painter.drawImage(card, picture)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(colour), 2, j=Qt.PenJoinStyle.MiterJoin))
    painter.drawRect(card)
    draw_tag(painter, QPointF(card.center().x(), card.top() + 14), arrival.scene.model.title, theme.TEXT)
    words = "The way out is blocked" if arrival.blocked else "The player comes out here"
    draw_tag(painter, QPointF(card.center().x(), card.bottom() - 14), words, colour)


def _draw_player(painter: QPainter, session: Session, arrival: Arrival, side: int, opacity: float = 0.5) -> None:
    studio, (x, y) = session.studio, arrival.point
    look = studio.look(session.project.game.model.player)
    left, top, width, height = studio.sprites.extent(look)
    box = QRectF((x + left) * side, (y + top) * side, width * side, height * side)
    across, down = (min(max(1, round(each)), 1024) for each in painter.deviceTransform().mapRect(box).size().toTuple())
    picture = studio.sprites.picture(look, across, down, arrival.facing).convertToFormat(PIXEL_FORMAT)
    if arrival.blocked:
        with QPainter(picture) as tinting:
            tinting.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
            tinting.fillRect(picture.rect(), _BLOCKED)
    painter.setOpacity(0.95 if arrival.blocked else opacity)
    painter.drawImage(box, picture)
    painter.setOpacity(1)
