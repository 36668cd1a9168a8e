"""The import dialog's page for link rules."""

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QScrollArea, QWidget

from doorsmith_editor.exchange.importers.assembly.survey import GameSurvey
from doorsmith_editor.exchange.importers.common.link_rules import LinkRule
from doorsmith_editor.exchange.importers.common.source import ImportOptions
from doorsmith_editor.exchange.importers.links.finder import FoundLinks
from doorsmith_editor.ui.importing.link_graph import LinkGraph
from doorsmith_editor.ui.importing.rule_row import HEADINGS, RuleRow
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import add_button, column, discard, label, named, row

_HELP = (
    "Write each property as name=value, with semicolons between. In the value, {map} is a map's name, {at} an "
    "object's, {x} and {y} are coordinates, and {any} is any word."
)
_NONE_FOUND = "No links between maps were found. If objects have properties that name maps, add a rule."
_ROWS_SHOWN = 4
_TYPING_PAUSE_MS = 150


class LinksPage(QWidget):
    """The rules, with their counts of matches, and a preview of the graph that they make."""

    checked = Signal(bool)
    """Whether every rule can be read."""

    def __init__(self, survey: GameSurvey) -> None:
        super().__init__()
        self._survey = survey
        self._options = ImportOptions()
        self._finder = survey.finder(self._options)
        self._seams = survey.touching_levels()
        self._rows: list[RuleRow] = []
        self._chosen_edges: bool | None = None
        self.found = FoundLinks()
        self._grid = QGridLayout(table := QWidget())
        self._grid.setSpacing(8)
        self._grid.setContentsMargins(0, 0, 4, 0)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._grid.setColumnStretch(HEADINGS.index("Properties"), 1)
        for place, heading in enumerate(HEADINGS):
            self._grid.addWidget(label(heading, "dim"), 0, place)
        self._table = QScrollArea(widgetResizable=True)
        self._table.setFrameShape(QScrollArea.Shape.NoFrame)
        self._table.setWidget(table)
        self._help = named(label("", "dim", wrap=True), "About the rules")
        self._edges = named(QCheckBox("Join maps that touch with edge doors"), "Edge doors")
        self._edges.clicked.connect(self._choose_edges)
        self._graph = named(LinkGraph(), "Preview of the links")
        self._timer = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._timer.timeout.connect(self._refresh)
        add = add_button("Add a rule")
        add.setAutoDefault(False)
        add.clicked.connect(self._add_empty_rule)
        parts = self._table, self._help, row(add, None, self._edges), self._graph
        self.setLayout(column(*parts, spacing=8, margins=(0, 12, 0, 0)))
        self._edges.setVisible(bool(self._seams))

    def with_answers(self, options: ImportOptions) -> ImportOptions:
        return replace(options, link_rules=self._rules(), only_given_rules=True, edge_doors=self._chosen_edges)

    def show_rules(self, options: ImportOptions) -> None:
        """Keep the rules that the user has edited, and guess the others for these roles."""
        self._options = options
        self._chosen_edges = options.edge_doors if self._chosen_edges is None else self._chosen_edges
        self._finder = self._survey.finder(options)
        edited = [rule for rule in self._rules() if not rule.guessed]
        rules = self._survey.rules(self._finder, replace(options, link_rules=edited))
        for widget in (widget for each in self._rows for widget in each.widgets):
            discard(widget)
        self._rows = []
        for rule in self._finder.find(rules, False).rules:
            self._add_row(rule)
        self._refresh()

    def _rules(self) -> list[LinkRule]:
        return [rule for each in self._rows if (rule := each.rule)]

    def _add_row(self, rule: LinkRule) -> None:
        added = RuleRow(self, len(self._rows) + 1, rule, [kind.name for kind in self._survey.offer.kinds])
        added.edited.connect(self._on_edit)
        self._rows.append(added)
        for place, widget in enumerate(added.widgets):
            self._grid.addWidget(widget, len(self._rows), place)
            widget.show()  # at once, so that it can take the focus
        line = max(widget.sizeHint().height() for widget in added.widgets) + self._grid.verticalSpacing()
        self._table.setFixedHeight(self.fontMetrics().height() + line * min(len(self._rows), _ROWS_SHOWN) + 6)

    def _add_empty_rule(self) -> None:
        self._add_row(LinkRule(pattern=""))
        self._refresh()
        field = self._rows[-1].pattern
        field.setFocus()
        QTimer.singleShot(0, self, lambda: self._table.ensureWidgetVisible(field))

    def _choose_edges(self, wanted: bool) -> None:
        self._chosen_edges = wanted
        self._refresh()

    def _on_edit(self) -> None:
        self.checked.emit(not any(each.fault for each in self._rows))
        self._timer.start()

    def _refresh(self) -> None:
        self.found = self._finder.find(self._rules(), self._options.movement == "platformer")
        matches = (links for _, links in self.found.by_rule)
        for each in self._rows:
            each.show_matches(next(matches) if each.rule else [])
        faults = [f"Rule {number}: {each.fault}." for number, each in enumerate(self._rows, 1) if each.fault]
        self._help.setText(faults[0] if faults else _HELP if self._rows else _NONE_FOUND)
        self._help.setStyleSheet(f"color: {theme.ERROR}" if faults else "")
        self._table.setVisible(bool(self._rows))
        self.checked.emit(not faults)
        links = self.found.links
        joined = self._survey.wants_edge_doors(links) if self._chosen_edges is None else self._chosen_edges
        self._edges.setChecked(joined)
        self._graph.show_links(self._survey.levels, links, self._seams if joined else [])
