"""For the selected entities: a blast's reach, a throw's range, whom a gate waits for, tags, and what is kept."""

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from doorsmith.mechanics.ai.enemies import is_enemy
from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.schema.base import DIRECTIONS
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.style import theme

_MOST_SELECTED = 12
_MOST_LINES = 50


def draw_combat_marks(painter: QPainter, canvas_scene: CanvasScene) -> list[tuple[QPointF, str]]:
    """The painter works in scene pixels. Gives the labels to draw, each with its entity's centre."""
    selected = canvas_scene.session.selected_in(canvas_scene.scene)
    catalogue = canvas_scene.session.art_cache.catalogue
    side = canvas_scene.dimensions.tile_size
    labels = []
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for entity in filter(None, map(canvas_scene.scene.entity, selected if len(selected) <= _MOST_SELECTED else ())):
        parts = catalogue.components(entity)
        centre = QPointF(*entity.pos) * side
        texts = _captions(parts)
        if parts.blast:
            _set_pen(painter, theme.ERROR)
            painter.setBrush(theme.translucent(theme.over_art(theme.ERROR), 40))
            painter.drawEllipse(centre, parts.blast.radius * side, parts.blast.radius * side)
        if parts.liftable:
            _set_pen(painter, theme.ACCENT)
            for x, y in DIRECTIONS.values():
                if x or canvas_scene.scene.model.movement != "platformer":
                    way = QPointF(x, y) * side
                    painter.drawLine(QLineF(centre + way * 0.6, centre + way * parts.liftable.range))
        if parts.follow and parts.follow.cleared:
            enemies = [each for each in canvas_scene.entities if _is_enemy(each, catalogue.components(each))]
            _set_pen(painter, theme.ERROR)
            painter.drawLines([QLineF(centre, QPointF(*each.pos) * side) for each in enemies[:_MOST_LINES]])
            texts.append(f"waits for {counted(len(enemies), 'foe')}")
        labels += [(centre, text) for text in texts]
    painter.restore()
    return labels


def _captions(parts: Components) -> list[str]:
    texts = [" ".join(f"#{name}" for name in parts.tags.names)] if parts.tags and parts.tags.names else []
    if keeps := parts.keeps:
        texts.append(f"changes last {keeps.changes}")
        texts += [f"once gone, stays gone {keeps.gone}"] * (keeps.gone != keeps.changes)
    return texts


def _is_enemy(entity: Placement, parts: Components) -> bool:
    return entity.active and is_enemy(parts.tags, parts.health, parts.harm, parts.attack)


def _set_pen(painter: QPainter, colour: str) -> None:
    pen = QPen(QColor(theme.over_art(colour)), 1.5, Qt.PenStyle.DashLine)
    pen.setCosmetic(True)
    painter.setPen(pen)
