"""Tints the cells of terrain values that no rule draws, which would otherwise be invisible."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.rendering.outlines import draw_mask

_MAX_CELLS_A_SIDE = 400


def draw_values_without_art(painter: QPainter, canvas_scene: CanvasScene, visible: QRectF) -> None:
    terrains = canvas_scene.session.project.terrains_by_id()
    for painted in (each for each in canvas_scene.scene.model.terrains if each.id in terrains):
        terrain = terrains[painted.id]
        grid = canvas_scene.scene.values[painted.id]
        area = canvas_scene.cells_in(visible, painted.layout)
        rules = (rule for art in terrain.art for rule in art.rules if rule.choices)
        tests = {test for rule in rules for _, _, test in rule.tests() if not test.startswith("!")} - {"*"}
        drawn = {value.id for test in tests for value in terrain.values_matching(test)}
        stride = max(area.size) // _MAX_CELLS_A_SIDE + 1
        cells = grid.cells[area.slices][::stride, ::stride]
        for value in (each for each in terrain.values if each.id not in drawn):
            if np.any(mask := grid.table([value.id])[cells]):
                draw_mask(painter, canvas_scene.pixels(area, painted.layout), mask, value.colour, 130)
