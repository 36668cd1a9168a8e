"""Drawn paths, and the flight from a selected spring. The painter works in scene pixels."""

from collections.abc import Sequence
from itertools import islice, pairwise

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from doorsmith.model.components.movement import Walker
from doorsmith.model.components.path import DrawnPath
from doorsmith.physics.jump_arcs import spring_arc
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.canvas.drawing import draw_sprites
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.style import theme

_COLOUR = "#7fe3ff"
_SHADOW = QColor(0, 0, 0, 150)
_MOST_PATHS = 300
_MOST_GHOSTS = 24
_SHORTEST_WITH_ARROW = 28


def draw_paths(painter: QPainter, canvas_scene: CanvasScene) -> None:
    selected = canvas_scene.session.selected_in(canvas_scene.scene)
    only = selected[0] if len(selected) == 1 else None
    for name, path in islice(canvas_scene.paths.items(), _MOST_PATHS):
        if name != only:
            draw_path(painter, canvas_scene, name, path)
    if only and only in canvas_scene.paths:
        draw_path(painter, canvas_scene, only, canvas_scene.paths[only], is_selected=True)
    if only and canvas_scene.scene.model.movement == "platformer":
        _draw_spring_arc(painter, canvas_scene, only)


def draw_path(
    painter: QPainter,
    canvas_scene: CanvasScene,
    name: str,
    path: DrawnPath,
    is_selected: bool = False,
    in_hand: int | None = None,
) -> None:
    """A selected path shows its entity at each point. `in_hand` is the index of a point to highlight."""
    side = canvas_scene.dimensions.tile_size
    if is_selected:
        sprites = canvas_scene.sprites_of([name])
        for point in path.points[-_MOST_GHOSTS:] if in_hand is None else [path.points[in_hand]]:
            draw_sprites(painter, canvas_scene, sprites, 0.4, QPointF(*point) * side)
    start = QPointF(*canvas_scene.positions_of([name])[name])
    spots = [painter.transform().map((start + QPointF(*corner)) * side) for corner in path.corners]
    painter.save()
    painter.resetTransform()
    _draw_line(painter, spots, 2 if is_selected else 1.5, is_dashed=not is_selected)
    painter.setPen(QPen(_SHADOW, 1.5))
    painter.setBrush(QColor(_COLOUR))
    for one, other in pairwise(spots):
        _draw_arrows(painter, QLineF(one, other), both_ways=path.ends == "reverse")
    for index, spot in enumerate(spots[: len(path.points) + 1], -1):
        painter.setBrush(QColor("white" if index == in_hand else _COLOUR))
        radius = 5 if is_selected and index >= 0 else 3
        painter.drawEllipse(spot, radius, radius)
    if in_hand is not None:
        x, y = path.points[in_hand]
        draw_tag(painter, spots[in_hand + 1] - QPointF(0, 22), f"{x:+g}, {y:+g}", theme.TEXT)
    painter.restore()


def _draw_line(painter: QPainter, spots: Sequence[QPointF], width: float, is_dashed: bool) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    style = Qt.PenStyle.DashLine if is_dashed else Qt.PenStyle.SolidLine
    for pen in (QPen(_SHADOW, width + 2), QPen(QColor(_COLOUR), width, style)):
        painter.setPen(pen)
        painter.drawPolyline(spots)


def _draw_arrows(painter: QPainter, line: QLineF, both_ways: bool) -> None:
    if line.length() < _SHORTEST_WITH_ARROW:
        return
    ahead = QPointF(line.dx(), line.dy()) / line.length()
    across = QPointF(-ahead.y(), ahead.x()) * 4.5
    for way in (1, -1) if both_ways else (1,):
        base = line.center() + ahead * (2 * way if both_ways else -4)
        painter.drawPolygon([base + across, base + ahead * (8 * way), base - across])


def _draw_spring_arc(painter: QPainter, canvas_scene: CanvasScene, name: str) -> None:
    catalogue = canvas_scene.session.art_cache.catalogue
    entity = canvas_scene.scene.entity(name)
    if entity is None or (spring := catalogue.components(entity).spring) is None:
        return
    walker = catalogue.inherited(canvas_scene.session.project.game.model.player).walker or Walker()
    start = QPointF(*canvas_scene.positions_of([name])[name])
    side = canvas_scene.dimensions.tile_size
    ways = (1 if spring.push > 0 else -1,) if spring.push else (-1, 1)
    arcs = [spring_arc(walker, spring, way).points for way in ways]
    lines = [[painter.transform().map((start + QPointF(*point)) * side) for point in arc] for arc in arcs]
    painter.save()
    painter.resetTransform()
    for line in lines:
        _draw_line(painter, line, 1.5, is_dashed=True)
    painter.restore()
