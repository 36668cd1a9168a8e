"""Terrain on the canvas: the list of values to paint, and the colours of those that have no art."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy

from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.canvas.tools.tool import draw_mask
from doorsmith_editor.ui.forms.fields.basic import Combo
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import named, swatch

_MOST_CELLS_A_SIDE = 400


class TerrainValueCombo(Combo):
    def __init__(self, session: Session, toolbox: Toolbox) -> None:
        super().__init__()
        self._session, self._toolbox = session, toolbox
        self._values: list[tuple[str, str]] = []
        named(self, "terrain value").setToolTip("The terrain to paint")
        self.setFixedWidth(200)
        self.setMaxVisibleItems(24)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.activated.connect(lambda index: toolbox.take_paint("terrain", value=self._values[index]))
        session.art_changed.connect(self._reload)
        toolbox.changed.connect(self._follow_hand)
        self._reload()

    def _reload(self) -> None:
        terrains = self._session.project.terrains_by_id().values()
        pairs = [(terrain, value) for terrain in terrains for value in terrain.values]
        self._values = [(terrain.id, value.id) for terrain, value in pairs]
        self.clear()
        for terrain, value in pairs:
            self.addItem(swatch(value.colour), f"{value.title} ({terrain.title})")
        self._follow_hand()

    def _follow_hand(self) -> None:
        found = self._toolbox.hand.value_in(self._session.project)
        key = (found[0].id, found[1].id) if found else None
        self.setCurrentIndex(self._values.index(key) if key in self._values else -1)


def draw_values_without_art(painter: QPainter, canvas_scene: CanvasScene, visible: QRectF) -> None:
    terrains = canvas_scene.session.project.terrains_by_id()
    for painted in (each for each in canvas_scene.scene.model.terrains if each.id in terrains):
        terrain, grid = terrains[painted.id], canvas_scene.scene.values[painted.id]
        area = canvas_scene.cells_in(visible, painted.layout)
        rules = (rule for art in terrain.art for rule in art.rules if rule.choices)
        tests = {test for rule in rules for _, _, test in rule.tests() if not test.startswith("!")} - {"*"}
        drawn = {value.id for test in tests for value in terrain.values_matching(test)}
        stride = max(area.size) // _MOST_CELLS_A_SIDE + 1
        cells = grid.cells[area.slices][::stride, ::stride]
        for value in (each for each in terrain.values if each.id not in drawn):
            if np.any(mask := grid.table([value.id])[cells]):
                draw_mask(painter, canvas_scene.pixels(area, painted.layout), mask, value.colour, 130)
