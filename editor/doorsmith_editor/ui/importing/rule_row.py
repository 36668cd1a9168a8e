"""The widgets that edit one link rule."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from doorsmith_editor.exchange.importers.common.link_rules import LinkRule
from doorsmith_editor.exchange.importers.links.finder import Link
from doorsmith_editor.exchange.importers.links.patterns import PatternError, parse_pattern
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.ui.widgets.basic import label, named, tooltip

HEADINGS = ("", "Objects", "Properties", "Numbers are", "Opens", "Matches")
_UNITS = {
    None: "Guessed",
    "tiles": "Tiles",
    "pixels": "Pixels",
    "tiles-up": "Tiles, y up",
    "pixels-up": "Pixels, y up",
}
_TRIGGERS = {None: "As each says", "touch": "At a touch", "use": "When used"}
_FAULTS_SHOWN = 12


def combo(name: str, titles: Sequence[tuple[str | None, str]]) -> QComboBox:
    """A named box of (value, title) pairs."""
    box = named(QComboBox(), name)
    for value, title in titles:
        box.addItem(title, value)
    return box


def choose(box: QComboBox, value: str | None) -> None:
    box.setCurrentIndex(next((index for index in range(box.count()) if box.itemData(index) == value), 0))


class RuleRow(QObject):
    """One line of the table of rules. Its widgets are named "Rule 1 properties" and so on."""

    edited = Signal()

    def __init__(self, parent: QWidget, number: int, rule: LinkRule, kinds: Sequence[str]) -> None:
        super().__init__(parent)
        self._first = rule
        self._enabled = named(QCheckBox(), f"Rule {number} is on")
        self._enabled.setChecked(rule.enabled)
        listed = dict.fromkeys([*kinds, *([rule.kind] if rule.kind else [])])
        self._kind = combo(f"Rule {number} objects", [(None, "Any type"), ("", "No type"), *((x, x) for x in listed)])
        self._kind.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._kind.setMinimumContentsLength(8)
        self.pattern = named(
            QLineEdit(rule.pattern, placeholderText="map={map}; spawn={at}"), f"Rule {number} properties"
        )
        self.pattern.setCursorPosition(0)
        self.pattern.setMinimumWidth(300)
        self._unit = combo(f"Rule {number} unit", list(_UNITS.items()))
        self._on = combo(f"Rule {number} opens", list(_TRIGGERS.items()))
        self._count = named(label(""), f"Rule {number} matches")
        for box, value in ((self._kind, rule.kind), (self._unit, rule.unit), (self._on, rule.on)):
            choose(box, value)
            box.currentIndexChanged.connect(self.edited)
        self._enabled.toggled.connect(self.edited)
        self.pattern.textEdited.connect(self.edited)
        self.widgets = self._enabled, self._kind, self.pattern, self._unit, self._on, self._count

    @property
    def fault(self) -> str:
        """Why its text cannot be read. An empty one is no rule, and no fault."""
        try:
            if self.pattern.text().strip():
                parse_pattern(self.pattern.text())
        except PatternError as error:
            return str(error)
        return ""

    @property
    def rule(self) -> LinkRule | None:
        if self.fault or not self.pattern.text().strip():
            return None
        stated = {"kind": self._kind.currentData(), "unit": self._unit.currentData(), "on": self._on.currentData()}
        stated |= {"pattern": self.pattern.text().strip(), "enabled": self._enabled.isChecked()}
        changes = {name: value for name, value in stated.items() if value != getattr(self._first, name)}
        return self._first.without("guessed").changed(**changes) if changes else self._first

    def show_matches(self, links: Sequence[Link]) -> None:
        rule = self.rule
        dead = [f"{link.level.name}: {link.fault}" for link in links if link.target is None]
        text = counted(len(links), "link") + (f", {len(dead)} to nowhere" if dead else "")
        self._count.setText(text if rule else "")
        self._count.setEnabled(bool(rule and rule.enabled))
        self._count.setToolTip(tooltip("\n".join([*dead[:_FAULTS_SHOWN], *(["…"] if dead[_FAULTS_SHOWN:] else [])])))
        self._unit.setEnabled(bool(rule and parse_pattern(rule.pattern).has_point))
        used = sum(link.on == "use" for link in links)
        self._on.setToolTip(f"{len(links) - used} at a touch, {used} when used" if links else "")
