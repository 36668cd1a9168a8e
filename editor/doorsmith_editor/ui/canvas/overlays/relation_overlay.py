"""Arrows between related entities, and tags for those whose other end is in another scene."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import reduce

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from doorsmith_editor.analysis.index.relations import Named, Relation
from doorsmith_editor.project.document.titles import Titles
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.canvas.overlays.tags import Tag, square_around
from doorsmith_editor.ui.rendering.lines import distance_to_line
from doorsmith_editor.ui.state.relations import ShownRelations
from doorsmith_editor.ui.style import theme

COLOURS = {"latch": "#5ee6c8", "item": "#ffd95e", "target": "#8fc1ff"}
"""By the kind of a relation. Not theme colours, since they lie over the scene's art."""
_MOST_ARROWS = 150
"""With more relations than this, only the selection's are shown."""
_MOST_TAGS = 3
"""For one entity."""
_CLEAR_OF_CENTRE = 0.4
_PICK_PIXELS = 6


def draw_relations(painter: QPainter, canvas_scene: CanvasScene, to_widget: QTransform, show_all: bool) -> list[Tag]:
    """The painter works in the widget's pixels. Gives the tags to draw."""
    scene = canvas_scene.scene
    selected = {(scene, name) for name in canvas_scene.session.selected_in(scene)}
    relations = _shown(canvas_scene, show_all)
    points = _points(canvas_scene, relations)
    unit = to_widget.m11() * canvas_scene.dimensions.tile_size
    far_ends: dict[Named, dict[Named, Relation]] = defaultdict(dict)
    for relation in relations:
        start, end, mention = relation
        is_selected = start in selected or end in selected
        if start in points and end in points:
            painter.setOpacity(1 if is_selected else 0.85)
            line = to_widget.map(QLineF(points[start], points[end]))
            draw_arrow(painter, line, COLOURS[mention.kind], unit, 3 if is_selected else 2, mention.kind == "item")
            painter.setOpacity(1)
        elif start in points or end in points:
            here, there = (start, end) if start in points else (end, start)
            far_ends[here][there] = relation
    titles = Titles(canvas_scene.session.project)
    return _merged(
        tag
        for here, found in far_ends.items()
        for tag in _tags(titles, found, square_around(to_widget.map(points[here]), unit))
    )


def relation_at(
    canvas_scene: CanvasScene, point: QPointF, zoom: float, show_all: bool
) -> tuple[Relation, QLineF] | None:
    """The relation whose arrow is under a point, with its line. Both are in scene pixels."""
    relations = _shown(canvas_scene, show_all)
    points = _points(canvas_scene, relations)
    lines = [
        (each, QLineF(points[each.start], points[each.end]))
        for each in relations
        if points.keys() >= {each.start, each.end}
    ]
    nearest = min(lines, key=lambda pair: distance_to_line(point, pair[1]), default=None)
    return nearest if nearest and distance_to_line(point, nearest[1]) * zoom <= _PICK_PIXELS else None


def draw_arrow(painter: QPainter, line: QLineF, colour: str, unit: float, width: float, dashed: bool = False) -> None:
    """From near one centre to near another, with a dark edge. `unit` is a tile's side in the painter's pixels."""
    if (length := line.length()) < 4:
        return
    way = (line.p2() - line.p1()) / length
    inset = way * min(unit * _CLEAR_OF_CENTRE, length / 4)
    start, tip = line.p1() + inset, line.p2() - inset
    size = 6 + 2 * width
    base, wing = tip - way * size, QPointF(-way.y(), way.x()) * size / 2
    dark = QColor(theme.over_art(theme.LINE))
    painter.setPen(QPen(dark, width + 2))
    painter.drawLine(start, base)
    painter.setPen(QPen(dark, 1))
    painter.setBrush(QColor(colour))
    painter.drawPolygon([tip, base + wing, base - wing])
    painter.drawEllipse(start, width + 1.5, width + 1.5)
    painter.setPen(QPen(QColor(colour), width, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
    painter.drawLine(start, base)


def _shown(canvas_scene: CanvasScene, show_all: bool) -> list[Relation]:
    scene = canvas_scene.scene
    relations = ShownRelations.of(canvas_scene.session).in_scene(scene)
    if show_all and len(relations) <= _MOST_ARROWS:
        return relations
    if not (selected := {(scene, name) for name in canvas_scene.session.selected_in(scene)}):
        return []
    return [each for each in relations if each.start in selected or each.end in selected][:_MOST_ARROWS]


def _points(canvas_scene: CanvasScene, relations: list[Relation]) -> dict[Named, QPointF]:
    """The centre of each end that is in this scene, in scene pixels."""
    scene = canvas_scene.scene
    names = {name for each in relations for its_scene, name in each[:2] if its_scene is scene}
    side = canvas_scene.dimensions.tile_size
    places = canvas_scene.places
    found = {name: places[name] for name in names & places.keys()}
    for name in names - places.keys():
        with suppress(KeyError):  # it has been removed, in a step that has not ended
            found |= canvas_scene.positions_of([name])
    return {(scene, name): QPointF(*point) * side for name, point in found.items()}


def _merged(tags: Iterable[Tag]) -> list[Tag]:
    """One for each row of neighbours that would all say the same, such as the bars of a wide gate."""
    kept: list[Tag] = []
    for tag in tags:
        around = tag.beside.adjusted(-1, -1, 1, 1)
        same = [
            each
            for each in kept
            if (each.text, each.leads_to) == (tag.text, tag.leads_to) and each.beside.intersects(around)
        ]
        kept = [each for each in kept if each not in same] if same else kept
        kept.append(tag._replace(beside=reduce(QRectF.united, (each.beside for each in same), tag.beside)))
    return kept


def _tags(titles: Titles, far_ends: dict[Named, Relation], beside: QRectF) -> list[Tag]:
    tags = []
    for there, relation in list(far_ends.items())[:_MOST_TAGS]:
        scene, name = there
        what = titles.of(scene, name)
        text = f"{'→' if there == relation.end else '←'} {what} in {scene.model.title}"
        tags.append(Tag(text, COLOURS[relation.mention.kind], beside, leads_to=there))
    if (more := len(far_ends) - len(tags)) > 0:
        tags.append(Tag(f"and {more} more", theme.TEXT, beside))
    return tags
