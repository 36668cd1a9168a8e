"""The controls that a format has of its own in the Export dialog."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from doorsmith_editor.exchange.exporters.playable.player_build import unavailable_reason
from doorsmith_editor.exchange.exporters.playable.targets import HOST, TARGETS, system_name
from doorsmith_editor.ui.widgets.basic import label, named, row


class FormatOptions(QWidget):
    """A format with no options. For one that has some, add a subclass to `_OPTIONS`. `last` holds its last `values`."""

    changed = Signal()

    def __init__(self, name: str, last: Mapping[str, object]) -> None:
        super().__init__()
        self._name = name

    def values(self) -> dict[str, object]:
        """The keyword arguments for the format's writer."""
        return {}

    def variant(self) -> str:
        """What ends the name of the folder that is offered. Each variant remembers a folder of its own."""
        return self._name

    def warning(self) -> str | None:
        """Why the export cannot work here, if that is known."""
        return None


class GameOptions(FormatOptions):
    """The system that a playable game is for."""

    def __init__(self, name: str, last: Mapping[str, object]) -> None:
        super().__init__(name, last)
        self._target = named(QComboBox(), "System")
        for target in TARGETS:
            self._target.addItem(system_name(target), target)
        self._target.setCurrentIndex(self._target.findData(last.get("target", HOST)))
        self._target.setToolTip("A game for Windows can be made anywhere. For Linux or macOS, export on that system.")
        self._target.currentIndexChanged.connect(self.changed)
        self.setLayout(row(label("For"), self._target, None, spacing=8))

    def values(self) -> dict[str, object]:
        return {"target": self._target.currentData()}

    def variant(self) -> str:
        target: str = self._target.currentData()
        return self._name if target == HOST else target

    def warning(self) -> str | None:
        return unavailable_reason(self._target.currentData())


class WebOptions(FormatOptions):
    """Whether a browser game is also zipped."""

    def __init__(self, name: str, last: Mapping[str, object]) -> None:
        super().__init__(name, last)
        self._zip = named(QCheckBox("Also make a zip for itch.io, beside the folder"), "Zip for itch.io")
        self._zip.setChecked(bool(last.get("with_zip", True)))
        self.setLayout(row(self._zip, None))

    def values(self) -> dict[str, object]:
        return {"with_zip": self._zip.isChecked()}


_OPTIONS: Mapping[str, type[FormatOptions]] = {"game": GameOptions, "web": WebOptions}


def options_for(name: str, last: Mapping[str, object]) -> FormatOptions:
    return _OPTIONS.get(name, FormatOptions)(name, last)
