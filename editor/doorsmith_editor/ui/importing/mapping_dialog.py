"""The import dialog."""

from collections.abc import Sequence
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QGridLayout,
    QPushButton,
    QScrollArea,
    QTabWidget,
    QWidget,
)

from doorsmith_editor.exchange.importers.apply_import import ImportOf, ImportTarget
from doorsmith_editor.exchange.importers.assembly.survey import GameSurvey
from doorsmith_editor.exchange.importers.common.records import PastImport
from doorsmith_editor.exchange.importers.common.source import ImportOffer, ImportOptions
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.ui.importing.links_page import LinksPage
from doorsmith_editor.ui.importing.marker_tiles import MarkerTiles
from doorsmith_editor.ui.importing.rule_row import choose, combo
from doorsmith_editor.ui.widgets.basic import column, label, named, row

_ROLES = {
    "none": "Plain entity",
    "door": "Door",
    "pickup": "Key or pickup",
    "player": "Player start",
    "place": "Place",
    "wall": "Wall",
    "platform": "One-way platform",
    "ladder": "Ladder",
    "hazard": "Hazard",
}
_MOVEMENTS = {"top-down": "Top-down", "platformer": "Platformer", "grid": "A cell at a time"}
_MAX_NAME_LENGTH = 40
_WIDTH = 940
_MAX_LIST_HEIGHT = 300
_MAX_LIST_WIDTH = 1000


class MappingDialog(QDialog):
    """Asks how the game's links are spelt, which role each object type has, and what blocks the player.

    `earlier` are the past imports that the file could update, and `match` is the one that came from this file.
    """

    def __init__(
        self,
        parent: QWidget,
        file_name: str,
        survey: GameSurvey,
        earlier: Sequence[PastImport],
        match: PastImport | None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {file_name}")
        self._survey = survey
        self._offer = offer = survey.offer
        self._match = match
        self._targets = [None, *(each for each in earlier if each.scenes or each is match)]
        self._movement = combo("The player moves", list(_MOVEMENTS.items()))
        maps = [(level.source_id, _truncated(level.name)) for level in survey.levels]
        self._start = combo("The game starts in", [(None, "The map that seems best"), *maps])
        self._links = LinksPage(survey)
        self._roles = {kind.name: combo(kind.name, list(_ROLES.items())) for kind in offer.kinds}
        self._choices = {x.key: named(QCheckBox(x.label.replace("&", "&&")), x.key) for x in offer.choices}
        self._markers = MarkerTiles(offer, self)
        for tick in self._choices.values():
            tick.clicked.connect(lambda: self._markers.show_tiles(self.options.choices))
        self._about = label("", "dim", True)
        self._target = named(QComboBox(), "Import as")
        self._target.addItems([_target_title(each) for each in self._targets])
        self._target.setCurrentIndex(self._targets.index(match))
        self._target.currentIndexChanged.connect(self._show_answers)
        self._show_answers()
        for box in (self._movement, *self._roles.values()):
            box.activated.connect(lambda: self._links.show_rules(self._answers()))
        cancel = QPushButton("Cancel", autoDefault=False)
        accept = named(QPushButton("Import", default=True), "Import")
        cancel.clicked.connect(self.reject)
        accept.clicked.connect(self.accept)
        self._links.checked.connect(accept.setEnabled)
        buttons = row(None, cancel, accept, spacing=8)
        form = QFormLayout(settings := QWidget(), horizontalSpacing=12, verticalSpacing=8)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(label("Import as"), self._target)
        form.addRow(label("The player moves"), self._movement)
        form.addRow(label("The game starts in"), self._start)
        pages = named(QTabWidget(documentMode=True), "Import pages")
        pages.addTab(self._links, "Links")
        if offer.kinds or offer.choices:
            types = QWidget()
            types.setLayout(column(self._questions(offer), self._markers, spacing=12, margins=(0, 12, 0, 0)))
            pages.addTab(types, "Types and walls")
        pages.setCurrentIndex(0 if self._links.found.rules else pages.count() - 1)
        self.setLayout(column(self._about, settings, pages, buttons, spacing=12, margins=(18, 16, 18, 16)))
        form.setRowVisible(self._target, len(self._targets) > 1)
        form.setRowVisible(self._start, len(maps) > 1)
        self.resize(max(_WIDTH, self.sizeHint().width()), self.sizeHint().height())

    @property
    def options(self) -> ImportOptions:
        return self._links.with_answers(self._answers())

    @property
    def target(self) -> ImportTarget:
        past = self._targets[self._target.currentIndex()]
        return "new" if past is None else "recognised" if past is self._match else ImportOf(past.scenes[0].model.id)

    def _answers(self) -> ImportOptions:
        return ImportOptions(
            {name: box.currentData() for name, box in self._roles.items()},
            {key: box.isChecked() for key, box in self._choices.items()},
            self._movement.currentData(),
            self._markers.meanings,
            start=self._start.currentData(),
        )

    def _show_answers(self) -> None:
        past = self._targets[self._target.currentIndex()]
        stored = past.record.options if past else ImportOptions()
        options = stored.over(self._offer)
        self._links.show_rules(options)
        choose(self._movement, stored.movement or self._survey.movement(options, self._links.found))
        origin = "These are your last answers." if past else "These are guesses."
        self._about.setText(f"{origin} To change them later, import the file again.")
        for name, box in self._roles.items():
            box.setCurrentIndex(box.findData(options.roles[name]))
        for key, tick in self._choices.items():
            tick.setChecked(options.choices[key])
        self._markers.show_tiles(options.choices, options.markers)
        if self._movement.currentData() != options.movement:
            self._links.show_rules(self._answers())

    def _questions(self, offer: ImportOffer) -> QScrollArea:
        grid = QGridLayout(page := QWidget())
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setAlignment(Qt.AlignmentFlag.AlignTop)
        if offer.kinds:
            grid.addWidget(label("What each type becomes", "heading"), 0, 0, 1, 3)
        for line, kind in enumerate(offer.kinds, 1):
            for place, widget in enumerate(
                (label(_truncated(kind.name)), label(counted(kind.count, "object"), "dim"), self._roles[kind.name])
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
        if page.sizeHint().height() > _MAX_LIST_HEIGHT:
            grid.setContentsMargins(0, 0, 8, 0)  # clear of the scroll bar
        area.setMinimumWidth(
            min(page.sizeHint().width() + area.verticalScrollBar().sizeHint().width(), _MAX_LIST_WIDTH)
        )
        area.setMinimumHeight(min(page.sizeHint().height() + 4, _MAX_LIST_HEIGHT))
        return area


def _truncated(text: str) -> str:
    return text if len(text) <= _MAX_NAME_LENGTH else f"{text[: _MAX_NAME_LENGTH - 1]}…"


def _target_title(past: PastImport | None) -> str:
    if past is None:
        return "New scenes"
    scenes = _truncated(", ".join(scene.model.title for scene in past.scenes))
    return f"An update of {scenes} (from {_truncated(past.record.source)})"
