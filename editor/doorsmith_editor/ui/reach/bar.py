"""The strip above the canvas that chooses the overlay's abilities, and explains its colours."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from doorsmith.model.components.abilities import Abilities
from doorsmith_editor.solver.model.titles import in_words
from doorsmith_editor.solver.reach.ledges import Status
from doorsmith_editor.ui.reach.drawing import colour_of
from doorsmith_editor.ui.reach.overlay import ReachOverlay
from doorsmith_editor.ui.widgets.basic import label, named, row, tooltip


class ReachBar(QWidget):
    def __init__(self, overlay: ReachOverlay) -> None:
        super().__init__()
        self.overlay = overlay
        self.by_then = named(QCheckBox("By then"), "reach_by_then")
        self.boxes = {
            name: named(QCheckBox(in_words(name).capitalize()), f"reach_{name}") for name in Abilities.model_fields
        }
        self._heading = label("", "dim")
        self._legend = label("")
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        self._legend.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = row(self._heading, self.by_then, *self.boxes.values(), spacing=10, margins=(10, 2, 6, 2))
        layout.addSpacing(10)
        layout.addWidget(self._legend, 1)
        self.setLayout(layout)
        self.setMinimumWidth(240)
        self.by_then.clicked.connect(lambda is_on: overlay.choose(None if is_on else overlay.abilities))
        for box in self.boxes.values():
            box.clicked.connect(self._choose)
        overlay.changed.connect(self._refresh)
        self.hide()

    def _choose(self) -> None:
        self.overlay.choose(frozenset(name for name, box in self.boxes.items() if box.isChecked()))

    def _refresh(self) -> None:
        overlay = self.overlay
        self.setVisible(overlay.canvas is not None)
        if overlay.canvas is None:
            return
        gated = overlay.gated_abilities
        self._heading.setText("Reach with" if gated else "Reach")
        self.by_then.setVisible(bool(gated))
        self.by_then.setChecked(overlay.chosen is None)
        unknown = "" if overlay.knows_progress else " The solver has not said yet, so there are none."
        self.by_then.setToolTip(tooltip(f"The abilities that the player has on first coming here.{unknown}"))
        for name, box in self.boxes.items():
            box.setVisible(name in gated)
            box.setChecked(name in overlay.abilities)
        shown = Status if overlay.canvas.scene.model.movement == "platformer" else [Status.REACHED]
        keys = (f'<span style="color: {colour_of(each)}">■</span>&nbsp;{each.value}' for each in shown)
        self._legend.setText(overlay.note or " &nbsp; ".join([*keys, *["Working…"] * overlay.busy]))
