"""The whole graph as an image."""

import math
from functools import cache, partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QImage, QPainter

from doorsmith.backends.qt.images import PIXEL_FORMAT
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.ui.graph.diagram import Diagram
from doorsmith_editor.ui.graph.painter import GraphPainter
from doorsmith_editor.ui.rendering.art_cache import ArtCache
from doorsmith_editor.ui.rendering.item_pictures import item_picture
from doorsmith_editor.ui.rendering.scene_pictures import scene_picture
from doorsmith_editor.ui.style import theme

_LONGEST_SIDE = 8192


def graph_picture(project: ProjectSource, diagram: Diagram | None = None) -> QImage:
    """Render the graph. `diagram` is a view's layout of it; by default a new layout is made."""
    diagram = diagram or Diagram(ProjectIndex(project), {})
    art_cache = ArtCache(project)
    bounds = diagram.bounds()
    scale = min(2, _LONGEST_SIDE / max(bounds.width(), bounds.height()))
    image = QImage((bounds.size() * scale).toSize().expandedTo(QSize(1, 1)), PIXEL_FORMAT)
    image.fill(QColor(theme.CANVAS))

    def thumbnail(scene: SceneSource, side: float) -> QImage:
        return scene_picture(art_cache, scene, fit=QSize(math.ceil(side), math.ceil(side)))

    graph_painter = GraphPainter(thumbnail, cache(partial(item_picture, art_cache)))
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        painter.translate(-bounds.topLeft())
        # A picture has no hover, so stubbed wires are drawn in full, faintly.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(0.3)
        for wire in (each for each in diagram.wires if each.stubbed):
            graph_painter.wires.draw_line(painter, wire)
        painter.setOpacity(1)
        graph_painter.paint(painter, diagram, bounds)
    return image
