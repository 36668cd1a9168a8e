"""The form of one of a skin's fonts."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QFocusEvent, QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit, QPushButton

from doorsmith.model.game.skin import Font
from doorsmith.model.schema.descriptions import field_description
from doorsmith_editor.project.edits.skin_edits import measured_widths
from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.forms.model_editor import ModelEditor, with_value
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.widgets.basic import column, label, named, row


class FontEditor(FieldEditor):
    """Its value is None until it is given a file or a sheet."""

    def __init__(self, scope: FieldScope, title: str) -> None:
        super().__init__()
        self._session = scope.session
        self._font = Font()
        self._form = ModelEditor(scope, Font, ("file", "size", "sheet", "cell", "line_gap", "shaded"))
        self._form.edited.connect(self._send)
        self._letters, self._widths = _LettersEditor(), _WidthsEditor()
        self._widths.measure.clicked.connect(self._measure)
        self._captions = []
        for field, editor in (("letters", self._letters), ("widths", self._widths)):
            editor.setObjectName(f"Font.{field}")
            editor.edited.connect(partial(self._set, field))
            self._captions.append(self._form.add_row(field.capitalize(), editor, field_description(Font, field)))
        self.setLayout(column(label(title, "section"), self._form, spacing=6))

    def show_value(self, value: Any) -> None:
        self._font = font = value or Font()
        self._form.show_value(font)
        self._letters.show_value(font.letters)
        self._widths.show_value(font.widths)
        for widget in (self._letters, self._widths, *self._captions):
            widget.setVisible(bool(font.sheet and not font.file))

    def _send(self, font: Font) -> None:
        self.edited.emit(font if font.file or font.sheet else None)

    def _set(self, field: str, value: object) -> None:
        with self._session.attempt():
            self._send(with_value(self._font, field, value))

    def _measure(self) -> None:
        with self._session.attempt():
            self._set("widths", measured_widths(self._font, self._session.project.files))


class _LettersText(QPlainTextEdit):
    left = Signal()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.left.emit()


class _LettersEditor(FieldEditor):
    """Spaces and line breaks count, so nothing is trimmed."""

    def __init__(self) -> None:
        super().__init__()
        self._text = _LettersText()
        self._text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._text.setTabChangesFocus(True)
        self._text.setFixedHeight(76)
        self._text.left.connect(self._send)
        self.setLayout(row(self._text))

    def show_value(self, value: Any) -> None:
        if not self._text.document().isModified():
            self._text.setPlainText(value)

    def _send(self) -> None:
        if self._text.document().isModified():
            self._text.document().setModified(False)
            self.edited.emit(self._text.document().toRawText().replace("\u2029", "\n"))  # this keeps no-break spaces


class _WidthsEditor(FieldEditor):
    """The widths are measured from the sheet, and not typed."""

    def __init__(self) -> None:
        super().__init__()
        self._summary = label("All as wide as a cell", "dim")
        self.measure = named(QPushButton("Measure the letters"), "measure the letters")
        self._clear = named(QPushButton("Make them equal"), "equal widths")
        self._clear.clicked.connect(lambda: self.edited.emit(()))
        for button in (self.measure, self._clear):
            button.setProperty("compact", True)
        self.setLayout(row(self.measure, self._clear, self._summary, None, spacing=8))

    def show_value(self, value: Any) -> None:
        self._clear.setVisible(bool(value))
        self._summary.setVisible(not value)
