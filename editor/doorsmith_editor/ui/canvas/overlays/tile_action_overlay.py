"""The areas that a scene's `tiles` actions change. The painter works in scene pixels."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from doorsmith.mechanics.story.tile_changes import area_of
from doorsmith_editor.project.edits.action_edits import origin_of
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.rendering.outlines import outline
from doorsmith_editor.ui.rendering.text import draw_tag

_COLOUR = "#c9a0ff"
_TITLES = {"add": "Adds walls", "remove": "Removes walls", "unchanged": "Sets tiles"}
_MIN_LABELLED_CELL = 12


def draw_tile_actions(painter: QPainter, canvas_scene: CanvasScene, visible: QRectF) -> None:
    scene = canvas_scene.scene
    file_index = canvas_scene.session.project_index.scenes.get(scene)
    to_widget = painter.transform()
    for action, location in file_index.tile_actions if file_index else ():
        if (origin := origin_of(action, scene.model, location.subject)) is None:
            continue
        if not (box := canvas_scene.pixels(area_of(action, origin))).intersects(visible):
            continue
        outline(painter, box, _COLOUR, 30)
        if to_widget.m11() * canvas_scene.dimensions.tile_size >= _MIN_LABELLED_CELL:
            on_widget = to_widget.mapRect(box)
            painter.save()
            painter.resetTransform()
            draw_tag(painter, QPointF(on_widget.center().x(), on_widget.top() - 11), _TITLES[action.walls], _COLOUR)
            painter.restore()
