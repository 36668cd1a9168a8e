"""The step of an import in which object types are given their parts in the game."""

from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QGridLayout, QPushButton, QScrollArea, QWidget

from doorsmith_editor.exchange.imported import Offer, Options
from doorsmith_editor.project.naming import counted
from doorsmith_editor.ui.widgets import column, label, named, row

_ROLES = {"none": "Plain entity", "door": "Door", "pickup": "Key or pickup", "player": "Player start", "place": "Place"}
_MOVEMENTS = {"top-down": "Top-down", "platformer": "Platformer", "grid": "A cell at a time"}
_LONGEST = 40
_TALLEST_LIST, _WIDEST_LIST = 400, 1000


class MappingDialog(QDialog):
    """`earlier` has the answers of the file's last import, if there was one."""

    def __init__(self, parent: QWidget, file_name: str, offer: Offer, earlier: Options | None) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {file_name}")
        options = (earlier or Options()).over(offer)
        self._movement = _chooser("The player moves", _MOVEMENTS, options.movement)
        self._roles = {kind.name: _chooser(kind.name, _ROLES, options.roles[kind.name]) for kind in offer.kinds}
        self._choices = {each.key: _tick(each.label, each.key, options.choices[each.key]) for each in offer.choices}
        self._update = _tick("Update the scenes of its last import, and keep my edits", "Update", earlier is not None)
        cancel, accept = QPushButton("Cancel", autoDefault=False), named(QPushButton("Import", default=True), "Import")
        cancel.clicked.connect(self.reject)
        accept.clicked.connect(self.accept)
        buttons = row(None, cancel, accept, spacing=8)
        origin = "These are your last answers." if earlier else "These are guesses."
        about = label(f"{origin} To change them later, import the file again.", "dim", True)
        moves = row(label("The player moves"), self._movement, spacing=12)
        moves.setStretch(1, 1)
        questions = self._questions(offer)
        self.setLayout(column(about, moves, questions, self._update, buttons, spacing=12, margins=(18, 16, 18, 16)))
        self._update.setVisible(earlier is not None)
        questions.setVisible(bool(offer.kinds or offer.choices))
        self.setMinimumWidth(max(560, self.minimumSizeHint().width()))

    @property
    def options(self) -> Options:
        return Options(
            {name: box.currentData() for name, box in self._roles.items()},
            {key: box.isChecked() for key, box in self._choices.items()},
            self._movement.currentData(),
        )

    @property
    def as_new(self) -> bool:
        return not self._update.isChecked()

    def _questions(self, offer: Offer) -> QScrollArea:
        grid = QGridLayout(page := QWidget())
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setAlignment(Qt.AlignmentFlag.AlignTop)
        if offer.kinds:
            grid.addWidget(label("What each type becomes", "heading"), 0, 0, 1, 3)
        for line, kind in enumerate(offer.kinds, 1):
            for place, widget in enumerate(
                (label(_short(kind.name)), label(counted(kind.count, "object"), "dim"), self._roles[kind.name])
            ):
                grid.addWidget(widget, line, place)
        for heading, choices in groupby(offer.choices, lambda choice: choice.heading):
            grid.setRowMinimumHeight(grid.rowCount(), 4)
            grid.addWidget(label(heading, "heading"), top := grid.rowCount(), 0, 1, 3)
            for index, choice in enumerate(choices):
                grid.addWidget(self._choices[choice.key], top + 1 + index // 2, index % 2 * 2, 1, 2 - index % 2)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(2, 1)
        area = QScrollArea(widgetResizable=True)
        area.setFrameShape(QScrollArea.Shape.NoFrame)
        area.setWidget(page)
        if page.sizeHint().height() > _TALLEST_LIST:
            grid.setContentsMargins(0, 0, 8, 0)  # clear of the scroll bar
        area.setMinimumWidth(min(page.sizeHint().width() + area.verticalScrollBar().sizeHint().width(), _WIDEST_LIST))
        area.setMinimumHeight(min(page.sizeHint().height() + 4, _TALLEST_LIST))
        return area


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"


def _chooser(name: str, titles: dict[str, str], current: str | None) -> QComboBox:
    box = named(QComboBox(), name)
    for value, title in titles.items():
        box.addItem(title, value)
    box.setCurrentIndex(box.findData(current))
    return box


def _tick(text: str, name: str, checked: bool) -> QCheckBox:
    box = named(QCheckBox(text.replace("&", "&&")), name)
    box.setChecked(checked)
    return box
