"""The areas that a scene's `tiles` actions change. The painter works in scene pixels."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from doorsmith.mechanics.story.tile_changes import area_of
from doorsmith_editor.project.edits.action_edits import origin_of
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.canvas.overlays.tags import Tag
from doorsmith_editor.ui.rendering.outlines import outline

_COLOUR = "#c9a0ff"
_TITLES = {"add": "Adds walls", "remove": "Removes walls", "unchanged": "Sets tiles"}


def draw_tile_actions(painter: QPainter, canvas_scene: CanvasScene, visible: QRectF) -> list[Tag]:
    scene = canvas_scene.scene
    file_index = canvas_scene.session.project_index.scenes.get(scene)
    tags = []
    for action, location in file_index.tile_actions if file_index else ():
        if (origin := origin_of(action, scene.model, location.subject)) is None:
            continue
        if not (box := canvas_scene.pixels(area_of(action, origin))).intersects(visible):
            continue
        outline(painter, box, _COLOUR, 30)
        tags.append(Tag(_TITLES[action.walls], _COLOUR, painter.transform().mapRect(box), "north"))
    return tags
