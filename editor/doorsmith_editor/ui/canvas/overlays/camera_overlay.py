"""Camera zones. The painter works in scene pixels."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from doorsmith.model.components.camera_zone import CameraZone
from doorsmith.model.components.entity import Placement
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.rendering.outlines import outline
from doorsmith_editor.ui.rendering.text import draw_tag

CAMERA_COLOUR = "#7fd0ff"
_TITLES = {"bounds": "Camera bounds", "lock": "Camera lock", "free": "Camera"}
_MIN_LABELLED_WIDTH = 130


def zone_box(canvas_scene: CanvasScene, entity: Placement, zone: CameraZone) -> QRectF:
    tile = canvas_scene.dimensions.tile_size
    box = QRectF(0, 0, zone.size[0] * tile, zone.size[1] * tile)
    box.moveCenter(QPointF(*entity.pos) * tile)
    return box


def draw_camera_zones(painter: QPainter, canvas_scene: CanvasScene, visible: QRectF, is_editing: bool) -> None:
    selected = canvas_scene.session.selected_in(canvas_scene.scene)
    to_widget = painter.transform()
    for entity, zone in canvas_scene.camera_zones:
        if not (box := zone_box(canvas_scene, entity, zone)).intersects(visible):
            continue
        outline(painter, box, CAMERA_COLOUR, 22 if is_editing or entity.id in selected else 0)
        if (on_widget := to_widget.mapRect(box & visible)).width() >= _MIN_LABELLED_WIDTH:
            painter.save()
            painter.resetTransform()
            title = _TITLES[zone.view] + (f" × {zone.zoom:g}" if zone.zoom != 1 else "")
            draw_tag(painter, QPointF(on_widget.center().x(), on_widget.top() + 13), title, CAMERA_COLOUR)
            painter.restore()
