"""The whole graph as an image."""

from PySide6.QtGui import QColor, QImage, QPainter

from doorsmith.model.project import ProjectSource
from doorsmith.qt.images import PIXEL_FORMAT
from doorsmith_editor.analysis.survey import Survey
from doorsmith_editor.ui import theme
from doorsmith_editor.ui.graph.diagram import Diagram
from doorsmith_editor.ui.graph.painter import GraphPainter, Marks
from doorsmith_editor.ui.pictures import scene_picture
from doorsmith_editor.ui.studio import Studio
from doorsmith_editor.ui.thumbnails import THUMBNAIL_SIZE

_LONGEST_SIDE = 8192


def graph_picture(project: ProjectSource) -> QImage:
    diagram, studio = Diagram(Survey(project), {}), Studio(project)
    bounds = diagram.bounds()
    scale = min(2, _LONGEST_SIDE / max(bounds.width(), bounds.height()))
    image = QImage((bounds.size() * scale).toSize(), PIXEL_FORMAT)
    image.fill(QColor(theme.CANVAS))
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        painter.translate(-bounds.topLeft())
        GraphPainter(lambda scene: scene_picture(studio, scene, fit=THUMBNAIL_SIZE)).paint(
            painter, diagram, bounds, Marks()
        )
    return image
