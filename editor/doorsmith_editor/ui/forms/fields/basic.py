"""The base class of field editors, and the editors for plain values."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, get_args, get_origin

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QColorDialog, QComboBox, QDoubleSpinBox, QLineEdit, QSizePolicy, QWidget

from doorsmith.model.schema.base import Name
from doorsmith_editor.ui.forms.fields.field_type import FieldType
from doorsmith_editor.ui.forms.wording import choice_title
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import label, row, swatch, text_width
from doorsmith_editor.ui.widgets.combo import Combo

_ICON_WIDTH = 24
Option = tuple[str, object]
"""What a list shows, and the value that it stands for."""


class FieldEditor(QWidget):
    """A widget that shows one value, and emits a whole new one when the user edits it."""

    edited = Signal(object)
    """The user gave a value. `show_value` never sends this."""

    def show_value(self, value: Any) -> None:
        raise NotImplementedError

    def needed_width(self) -> int:
        """The width at which the value that it shows is not cut off, or 0 if it wraps."""
        return 0


def editor_for(field_type: FieldType, empty_text: str = "None") -> FieldEditor:
    """The editor for a plain value. `model_editor.field_editor` also handles names, lists and models."""
    if get_origin(field_type.type) is Literal:
        values = [*([None] if field_type.optional else []), *get_args(field_type.type)]
        return ChoiceEditor(lambda: [(empty_text if each is None else choice_title(each), each) for each in values])
    if field_type.type is bool:
        return SwitchEditor()
    if field_type.type is str:
        return (
            ColourEditor(field_type.optional) if field_type.is_colour else TextEditor(field_type.optional, empty_text)
        )
    if field_type.type == tuple[Name, ...]:
        return NameListEditor()
    parts = (
        [FieldType.of(part) for part in get_args(field_type.type)]
        if get_origin(field_type.type) is tuple
        else [field_type]
    )
    return NumberEditor(parts) if all(part.type in (int, float) for part in parts) else ReadOnlyEditor()


class SwitchEditor(FieldEditor):
    """A check box."""

    def __init__(self) -> None:
        super().__init__()
        self._box = QCheckBox()
        self._box.clicked.connect(self._send)
        self.setLayout(row(self._box, None, margins=(0, 3, 0, 3)))

    def show_value(self, value: Any) -> None:
        self._box.setChecked(bool(value))

    def _send(self) -> None:
        self.edited.emit(self._box.isChecked())


class TextEditor(FieldEditor):
    """One line of text. An optional one emits None when it is emptied."""

    def __init__(self, optional: bool = False, empty_text: str = "None") -> None:
        super().__init__()
        self._optional = optional
        self._line = QLineEdit(placeholderText=empty_text if optional else "")
        self._line.editingFinished.connect(self._send)
        self.setLayout(row(self._line))

    def show_value(self, value: Any) -> None:
        if self._line.text() != (value or ""):
            self._line.setText(value or "")
            self._line.setCursorPosition(0)

    def needed_width(self) -> int:
        return text_width(self._line, self._line.text()) + _ICON_WIDTH * len(self._line.actions())

    def _send(self) -> None:
        if self._line.isModified():
            self._line.setModified(False)
            self.edited.emit(self._value())

    def _value(self) -> object:
        return self._line.text().strip() or (None if self._optional else "")


class ColourEditor(TextEditor):
    """A colour, typed as #rrggbb or picked by clicking its swatch."""

    def __init__(self, optional: bool) -> None:
        super().__init__(optional)
        self._swatch = self._line.addAction(QIcon(), QLineEdit.ActionPosition.LeadingPosition)
        self._swatch.setToolTip("Pick a colour")
        self._swatch.triggered.connect(self._pick)

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        self._swatch.setIcon(swatch(value) if value else theme.icon("palette-outline", theme.DIM))

    def _pick(self) -> None:
        colour = QColorDialog.getColor(QColor(self._line.text()), self.window(), self.accessibleName())
        if colour.isValid():
            self.edited.emit(colour.name())


class NameListEditor(TextEditor):
    """A comma-separated list of names. Empty text is None, which means all."""

    def __init__(self) -> None:
        super().__init__(optional=True)
        self._line.setPlaceholderText("All")

    def show_value(self, value: Any) -> None:
        super().show_value(None if value is None else ", ".join(value) or ",")

    def _value(self) -> object:
        text = self._line.text().strip()
        return [word for part in text.split(",") if (word := part.strip())] if text else None


class _SpinBox(QDoubleSpinBox):
    """Shows no trailing zeros, and ignores the wheel."""

    def textFromValue(self, value: float) -> str:
        text = self.locale().toString(value, "f", self.decimals()).replace(self.locale().groupSeparator(), "")
        return text.rstrip("0").rstrip(self.locale().decimalPoint()) if self.decimals() else text

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the form must never change a value


class NumberEditor(FieldEditor):
    """One number, or a few side by side."""

    def __init__(self, parts: Sequence[FieldType]) -> None:
        super().__init__()
        self._parts = parts
        self._spins = [_SpinBox(decimals=0 if part.type is int else 4) for part in parts]
        for spin, part in zip(self._spins, parts, strict=True):
            spin.setKeyboardTracking(False)
            spin.setRange(part.minimum, part.maximum)
            spin.setSingleStep(1 if part.type is int else 0.1 if part.maximum <= 1 else 0.5)
            spin.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
            spin.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            spin.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            spin.valueChanged.connect(self._send)
        self.setLayout(row(*self._spins))
        self.setFixedHeight(25)
        self.setMaximumWidth(max(180, 90 * len(parts)))

    def label_parts(self, *names: str) -> None:
        """Put a name before each number, where their order is not plain."""
        for spin, name in zip(self._spins, names, strict=True):
            spin.setPrefix(f"{name} ")
            spin.setAccessibleName(name)

    def show_value(self, value: Any) -> None:
        values = value if isinstance(value, tuple | list) else [value or 0] * len(self._spins)
        for spin, number in zip(self._spins, values, strict=True):
            with QSignalBlocker(spin):
                spin.setValue(number)

    def needed_width(self) -> int:
        return max(text_width(spin, spin.text()) + 4 for spin in self._spins) * len(self._spins)

    def _send(self) -> None:
        values = tuple(part.type(spin.value()) for spin, part in zip(self._spins, self._parts, strict=True))
        self.edited.emit(values if len(values) > 1 else values[0])


class ChoiceEditor(FieldEditor):
    """A drop-down list. The options are fetched again each time a value is shown."""

    def __init__(self, options: Callable[[], Sequence[Option]], free_text: bool = False) -> None:
        super().__init__()
        self._options = options
        self._shown: list[Option] = []
        self._value: object = None
        self._combo = Combo()
        self._combo.setEditable(free_text)
        self._combo.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self._combo.activated.connect(self._send)
        if line := self._combo.lineEdit():
            line.setPlaceholderText("None")
            line.editingFinished.connect(self._send)
        self.setLayout(row(self._combo))

    def show_value(self, value: Any) -> None:
        self._value = value
        options = list(self._options())
        if all(option != value for _, option in options):
            options.append((str(value) if self._combo.isEditable() else f"{value} (missing)", value))
        if options != self._shown:
            self._shown = options
            self._combo.clear()
            self._combo.addItems([text for text, _ in options])
        self._combo.setCurrentIndex([option for _, option in options].index(value))

    def needed_width(self) -> int:
        return self._combo.needed_width()

    def _send(self) -> None:
        combo = self._combo
        value = (combo.currentText().strip() or None) if combo.isEditable() else self._shown[combo.currentIndex()][1]
        if value != self._value:
            self._value = value
            self.edited.emit(value)


class ReadOnlyEditor(FieldEditor):
    """The fallback for a type that has no editor. It describes the value, and leaves it unchanged."""

    def __init__(self) -> None:
        super().__init__()
        self._label = label("", "dim", wrap=True)
        self.setLayout(row(self._label, margins=(0, 3, 0, 3)))

    def show_value(self, value: Any) -> None:
        count = len(value) if isinstance(value, tuple | list | dict) else int(value is not None)
        self._label.setText(f"{count}, set in the file" if count else "None")
