"""The whole graph as an image."""

import math
from functools import cache, partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QImage, QPainter

from doorsmith.model.project import ProjectSource
from doorsmith.model.sources import SceneSource
from doorsmith.qt.images import PIXEL_FORMAT
from doorsmith_editor.analysis.survey import Survey
from doorsmith_editor.ui import theme
from doorsmith_editor.ui.graph.diagram import Diagram
from doorsmith_editor.ui.graph.item_pictures import item_picture
from doorsmith_editor.ui.graph.painter import GraphPainter
from doorsmith_editor.ui.pictures import scene_picture
from doorsmith_editor.ui.studio import Studio

_LONGEST_SIDE = 8192


def graph_picture(project: ProjectSource, diagram: Diagram | None = None) -> QImage:
    """`diagram` is the graph as a view has laid it out."""
    diagram, studio = diagram or Diagram(Survey(project), {}), Studio(project)
    bounds = diagram.bounds()
    scale = min(2, _LONGEST_SIDE / max(bounds.width(), bounds.height()))
    image = QImage((bounds.size() * scale).toSize().expandedTo(QSize(1, 1)), PIXEL_FORMAT)
    image.fill(QColor(theme.CANVAS))

    def thumbnail(scene: SceneSource, side: float) -> QImage:
        return scene_picture(studio, scene, fit=QSize(math.ceil(side), math.ceil(side)))

    drawing = GraphPainter(thumbnail, cache(partial(item_picture, studio)))
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        painter.translate(-bounds.topLeft())
        # A picture cannot be pointed at, so the wires that the view folds away are drawn faintly.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(0.3)
        for wire in (each for each in diagram.wires if each.folded):
            drawing.wires.line(painter, wire)
        painter.setOpacity(1)
        drawing.paint(painter, diagram, bounds)
    return image
