"""The fields in which one text is translated."""

from dataclasses import replace
from itertools import pairwise

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QPushButton, QTextEdit, QWidget

from doorsmith.banks.catalogue import plural_rule
from doorsmith_editor.languages.po_file import MAX_FORMS, PoFile
from doorsmith_editor.languages.review import faults_in
from doorsmith_editor.ui.editors.languages.table import Row
from doorsmith_editor.ui.widgets.basic import label, named, row

_EXAMPLES = 3
_UNDO_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


class _WordsField(QTextEdit):
    """Enter finishes it, and Shift+Enter breaks the line."""

    left = Signal()
    entered = Signal()

    def __init__(self, name: str, lines: int) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True)
        self.setObjectName("words")
        self.setAccessibleName(name)
        self.set_lines(lines)

    @property
    def is_edited(self) -> bool:
        return self.document().isModified()

    @property
    def words(self) -> str:
        """`toPlainText` would turn a no-break space into a plain one."""
        return self.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")

    def set_lines(self, lines: int) -> None:
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 16)

    def show_words(self, words: str) -> None:
        if words != self.words:
            self.setPlainText(words)
        self.document().setModified(False)

    def event(self, event: QEvent) -> bool:
        is_undo = isinstance(event, QKeyEvent) and any(map(event.matches, _UNDO_KEYS))
        if is_undo and event.type() == QEvent.Type.ShortcutOverride and not self.is_edited:
            return False  # with nothing typed, they are the project's
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.entered.emit()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.left.emit()


class TranslationForm(QWidget):
    """A text, what is known of it, and a field for its translation or for each plural form."""

    edited = Signal(object)
    """Carries the new `Entry`."""
    finished = Signal()
    """Enter was pressed in the last field."""

    def __init__(self) -> None:
        super().__init__()
        self.row: Row | None = None
        self.source, self.previous, self.notes = (_selectable(role) for role in ("section", "warning", "dim"))
        self.faults = _selectable("error")
        self.fields = [_WordsField(f"Translation {number + 1}", 3) for number in range(MAX_FORMS)]
        self.comment = _WordsField("Comment", 1)
        self.comment.setPlaceholderText("For translators. It is not shipped")
        self.review = named(QCheckBox("Needs review"), "Needs review")
        self.review.setToolTip("While this is ticked, the game shows the text untranslated")
        self.go_to = QPushButton("Show where it is")
        self._captions = [label("") for _ in self.fields]
        self._form = form = QFormLayout(self)
        form.setContentsMargins(0, 8, 0, 0)
        form.setHorizontalSpacing(12)
        form.addRow("Text", self.source)
        form.addRow("Was", self.previous)
        form.addRow("About", self.notes)
        for caption, field in zip(self._captions, self.fields, strict=True):
            form.addRow(caption, field)
            field.entered.connect(self._go_on)
            field.left.connect(self.commit)
        form.addRow("", self.faults)
        form.addRow("Comment", row(self.comment, self.review, self.go_to, spacing=12))
        self.comment.left.connect(self.commit)
        self.comment.entered.connect(self.commit)
        self.review.clicked.connect(self._set_review)

    def show_row(self, shown: Row | None, po: PoFile | None) -> None:
        """What is being typed stays, if the text is the same one."""
        is_same = bool(shown and self.row and shown.text.key == self.row.text.key)
        self.row = shown
        self.setVisible(shown is not None)
        if shown is None or po is None:
            return
        text, entry, _ = shown
        self.source.setText("\n".join(filter(None, (entry.source, entry.plural_source))))
        self._show(self.previous, (entry.is_fuzzy and entry.previous[1]) or "")
        self._show(self.notes, " ".join(entry.notes.split("\n")))
        faults = [fault.message for fault in faults_in(entry, text.template, po.plurals[0])]
        self._show(self.faults, " ".join(f"{each[0].upper()}{each[1:]}." for each in faults))
        captions = _form_captions(po) if entry.plural_source else ["Translation"]
        for number, field in enumerate(self.fields):
            self._form.setRowVisible(field, number < len(captions))
            field.set_lines(3 if len(captions) == 1 else 2 if len(captions) < 4 else 1)
            self._captions[number].setText(captions[number] if number < len(captions) else "")
        for field, words in zip((self.comment, *self.fields), (entry.comment, *entry.forms), strict=False):
            if not (is_same and field.is_edited):
                field.show_words(words)
        self.review.setChecked(entry.is_fuzzy)
        self.go_to.setEnabled(bool(text.uses[0].file))

    def focus_first_field(self) -> None:
        self.fields[0].setFocus()
        self.fields[0].selectAll()

    def commit(self, is_reviewed: bool = False) -> None:
        """Typing a translation counts as reviewing it."""
        if self.row is None:
            return
        entry = old = self.row.entry
        if any(field.is_edited for field in self.fields):
            pairs = zip(self.fields, entry.forms, strict=False)
            entry = replace(entry, forms=tuple(field.words if field.is_edited else form for field, form in pairs))
        if is_reviewed or entry != old:
            entry = entry.with_fuzzy(False)
        if self.comment.is_edited:
            entry = replace(entry, comment=self.comment.words)
        for field in (self.comment, *self.fields):
            field.document().setModified(False)
        if entry != old:
            self.edited.emit(entry)

    def _go_on(self) -> None:
        following = next((after for field, after in pairwise(self.fields) if field.hasFocus()), None)
        if following and following.isVisible():
            following.setFocus()
            following.selectAll()
        else:
            self.commit(is_reviewed=True)
            self.finished.emit()

    def _set_review(self, is_wanted: bool) -> None:
        self.commit()
        if self.row:
            self.edited.emit(self.row.entry.with_fuzzy(is_wanted))

    def _show(self, shown_in: QLabel, text: str) -> None:
        shown_in.setText(text)
        self._form.setRowVisible(shown_in, bool(text))


def _selectable(role: str) -> QLabel:
    made = label("", role, wrap=True)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def _form_captions(po: PoFile) -> list[str]:
    """Each plural form goes by the first numbers that take it."""
    count, formula = po.plurals
    rule = plural_rule(formula)
    captions = []
    for form in range(count):
        numbers = [str(number) for number in (*range(200), 1_000_000) if rule(number) == form]
        examples = ", ".join(numbers[:_EXAMPLES]) + ("…" if len(numbers) > _EXAMPLES else "")
        captions.append(f"For {examples or 'fractions'}")
    return captions
