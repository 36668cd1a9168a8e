"""The editor for an expression, or for text with expressions in braces."""

from typing import Any

from PySide6.QtCore import QEvent, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QStandardItem,
    QStandardItemModel,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QCompleter, QListView, QSizePolicy, QTextEdit

from doorsmith.model.components.dialogue import Page
from doorsmith.model.logic.actions import SayAction
from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.forms.names.expression_help import completions, mistakes
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, label
from doorsmith_editor.ui.widgets.note_delegate import NOTE, NoteDelegate
from doorsmith_editor.ui.widgets.system_keys import completion_key

_INSERTED = Qt.ItemDataRole.UserRole
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_HISTORY_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


class _ExpressionTextEdit(QTextEdit):
    """A text box that grows with its text, and offers completions."""

    finished = Signal()
    completing_changed = Signal()

    def __init__(self, scope: FieldScope, is_text: bool, one_line: bool) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True)
        self._scope = scope
        self._is_text = is_text
        self._replaced = 0
        self._is_multiline = is_text and not one_line
        self.is_completing = False
        self.setObjectName("words" if is_text else "expression")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.document().setDocumentMargin(3)
        self.mark_committed()
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._completions = QStandardItemModel(self)
        self._completer = QCompleter(self._completions, self)
        self._completer.setPopup(popup := QListView())
        self._completer.setWidget(self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        popup.setObjectName("completions")
        popup.setItemDelegate(NoteDelegate(popup))
        popup.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        popup.clicked.connect(self._complete)
        self._popup = popup
        popup.installEventFilter(self)
        self._fit()

    def mark_committed(self) -> None:
        self.document().clearUndoRedoStacks()
        self.document().setModified(False)

    def event(self, event: QEvent) -> bool:
        asks = isinstance(event, QKeyEvent) and any(map(event.matches, _HISTORY_KEYS))
        if asks and event.type() == QEvent.Type.ShortcutOverride and not self.document().isModified():
            event.ignore()  # with no typing to undo, leave the key to the project's history
            return True
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(watched, QListView) and event.type() in (QEvent.Type.Show, QEvent.Type.Hide):
            self.is_completing = event.type() == QEvent.Type.Show
            self.completing_changed.emit()
        return super().eventFilter(watched, event)

    def focusNextPrevChild(self, next: bool) -> bool:
        return not self._popup.isVisible() and super().focusNextPrevChild(next)  # Tab then completes

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        completing = self._popup.isVisible()
        control = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        if QKeySequence(event.keyCombination()) == completion_key():
            self._show_completions(asked=True)
        elif completing and key in (*_ENTER, Qt.Key.Key_Tab):
            self._complete(self._popup.currentIndex())
        elif completing and key == Qt.Key.Key_Escape:
            self._popup.hide()
        elif key in _ENTER and (control or not self._is_multiline):
            self.finished.emit()
        else:
            super().keyPressEvent(event)
            if event.text() and not control:
                self._show_completions(asked=False)
            elif key != Qt.Key.Key_Shift:
                self._popup.hide()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.finished.emit()

    def _fit(self) -> None:
        is_speech = self._is_multiline and isinstance(self._scope.parent, Page | SayAction)
        self.setFixedHeight(max(44 if is_speech else 25, round(self.document().size().height()) + 2))

    def _before_cursor(self) -> str:
        cursor = self.textCursor()
        cursor.setPosition(0, QTextCursor.MoveMode.KeepAnchor)
        return cursor.selectedText()

    def _show_completions(self, asked: bool) -> None:
        before = self._before_cursor()
        self._replaced, offers = completions(self._scope, before, self._is_text)
        opens = before.endswith(("(", "{")) or (before.endswith(("'", '"')) and before.count(before[-1]) % 2)
        if not offers or not (asked or self._replaced or opens):
            self._popup.hide()
            return
        self._completions.clear()
        for offer in offers[:200]:
            item = QStandardItem(offer.text)
            item.setData(offer.value, _INSERTED)
            item.setData(offer.note, NOTE)
            self._completions.appendRow(item)
        box = self.cursorRect()
        box.setWidth(min(self._popup.sizeHintForColumn(0) + 24, 440))
        self._completer.complete(box.translated(0, 4))
        self._popup.setCurrentIndex(self._completer.completionModel().index(0, 0))

    def _complete(self, index: QModelIndex) -> None:
        self._popup.hide()
        if not (text := index.data(_INSERTED)):
            return
        cursor = self.textCursor()
        before = self._before_cursor()
        after = self.toPlainText()[len(before) :]
        overlap = next((size for size in (2, 1) if after[:size] == text[-size:] and text[-size] in "'\")"), 0)
        start, end = _utf16_length(before[: len(before) - self._replaced]), _utf16_length(before) + overlap
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(text)
        self.setTextCursor(cursor)
        if text.endswith(("(", "('")):
            self._show_completions(asked=True)


class ExpressionEditor(FieldEditor):
    """Underlines and explains mistakes, but stores the text anyway, so that typing is never lost."""

    def __init__(self, scope: FieldScope, is_text: bool, empty_text: str | None, one_line: bool = False) -> None:
        super().__init__()
        self._scope = scope
        self._is_text = is_text
        self._optional = empty_text is not None
        self._box = _ExpressionTextEdit(scope, is_text, one_line)
        self._box.setPlaceholderText(empty_text or "")
        self._error_label = label("", "error", wrap=True)
        self._error_label.setMinimumWidth(1)  # or a long word would widen the form
        self._error_label.hide()
        self._box.textChanged.connect(self._underline_mistakes)
        self._box.completing_changed.connect(self._underline_mistakes)
        self._box.finished.connect(self._send)
        self.setLayout(column(self._box, self._error_label, spacing=2))

    def show_value(self, value: Any) -> None:
        box = self._box
        if not box.document().isModified() and box.toPlainText() != (value or ""):
            box.setPlainText(value or "")
            box.mark_committed()
            box.moveCursor(QTextCursor.MoveOperation.End)
        self._underline_mistakes()

    def set_empty_text(self, text: str) -> None:
        self._box.setPlaceholderText(text)

    def _send(self) -> None:
        if self._box.document().isModified():
            self._box.mark_committed()
            text = self._box.toPlainText().strip()
            self.edited.emit(text or (None if self._optional else ""))

    def _underline_mistakes(self) -> None:
        text = self._box.toPlainText()
        marks = []
        found = mistakes(self._scope, text, self._is_text)
        for mistake in found:
            mark = QTextEdit.ExtraSelection()
            style = QTextCharFormat()
            cursor = QTextCursor(self._box.document())
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            style.setUnderlineColor(QColor(theme.ERROR if mistake.is_error else theme.WARNING))
            cursor.setPosition(_utf16_length(text[: mistake.start]))
            cursor.setPosition(_utf16_length(text[: mistake.end]), QTextCursor.MoveMode.KeepAnchor)
            mark.format = style
            mark.cursor = cursor
            marks.append(mark)
        self._box.setExtraSelections(marks)
        self._error_label.setVisible(bool(found) and not self._box.is_completing)  # a half-typed name is not a mistake
        if found:
            self._error_label.setText(found[0].message[:1].upper() + found[0].message[1:])
            self._error_label.setStyleSheet(
                f"color: {theme.ERROR if found[0].is_error else theme.WARNING}; font-size: 12px"
            )


def _utf16_length(text: str) -> int:
    """A text's length as Qt counts it."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
