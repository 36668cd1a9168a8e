"""Small widgets and layouts that many views use."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QApplication,
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from doorsmith_editor.ui.style import theme

L = TypeVar("L", bound=QBoxLayout)
W = TypeVar("W", bound=QWidget)
LayoutItem = QWidget | QBoxLayout | None
"""None stands for space that stretches."""


def label(text: str, role: str = "", wrap: bool = False) -> QLabel:
    """A plain-text label. `role` selects its style in the style sheet."""
    created = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    created.setProperty("role", role)
    return created


def named(widget: W, name: str) -> W:
    """Give a widget the name that the style sheet and screen readers know it by."""
    widget.setObjectName(name)
    widget.setAccessibleName(name)
    return widget


def tooltip(text: str) -> str:
    """Escape text for a tooltip, so that it shows literally and wraps. Qt would otherwise guess at markup."""
    return f"<p>{html.escape(text).replace(chr(10), '<br>')}</p>" if text else ""


def text_width(field: QWidget, text: str) -> int:
    """How wide a one-line field must be to show a text, with its frame and padding."""
    return field.fontMetrics().horizontalAdvance(text) + 18


def small_button(icon: str, tip: str, clicked: Callable[[], object], side: int = 16) -> QToolButton:
    """A flat icon button that never takes the focus."""
    button = QToolButton()
    button.setIcon(theme.icon(icon, theme.DIM))
    button.setIconSize(QSize(side, side))
    button.setMinimumSize(side + 4, side + 4)  # or it is squashed until its form has been laid out
    button.setProperty("small", True)
    button.setToolTip(tip)
    button.setAccessibleName(tip)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    button.clicked.connect(clicked)
    return button


def add_button(text: str) -> QPushButton:
    """The flat Add button at the end of a list."""
    button = named(QPushButton(theme.icon("plus", theme.DIM), text), text.lower())
    button.setProperty("quiet", True)
    return button


def discard(widget: QWidget) -> None:
    """Remove a widget. It is deleted later, since it may be in the middle of emitting a signal."""
    if (parent := widget.parentWidget()) and widget.isAncestorOf(QApplication.focusWidget() or parent):
        parent.setFocus()  # or the focus would jump to the next field, and the view scroll after it
    widget.hide()
    if parent and (layout := parent.layout()):
        layout.removeWidget(widget)
    widget.deleteLater()


def commit_typing() -> None:
    """Commit the field that is being typed in, so that the next command sees its value."""
    focused = QApplication.focusWidget()
    if focused and focused.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled):
        focused.clearFocus()


def row(*parts: LayoutItem, spacing: int = 4, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margins)


def column(*parts: LayoutItem, spacing: int = 0, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins)


def empty_note(view: QAbstractScrollArea, text: str) -> QLabel:
    """A label in the middle of a view, for its owner to show while the view is empty."""
    note = label(text, "dim", wrap=True)
    note.setAlignment(Qt.AlignmentFlag.AlignCenter)
    view.viewport().setLayout(column(note, margins=(14, 4, 14, 4)))
    return note


def _filled(layout: L, parts: tuple[LayoutItem, ...], spacing: int, margins: tuple[int, int, int, int]) -> L:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def swatch(colour: str) -> QIcon:
    """An icon of a colour, with a rim so that it shows on a background of the same colour."""
    picture = QPixmap(48, 48)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(128, 128, 128, 160), 3))
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(QRectF(5, 5, 38, 38), 8, 8)
    return QIcon(picture)


def focus_first_field(widget: QWidget) -> None:
    """Focus it as Tab would, so that typing replaces its text."""
    if field := _first_field(widget):
        field.setFocus(Qt.FocusReason.TabFocusReason)


def _first_field(widget: QWidget) -> QWidget | None:
    """The topmost focusable field. The order of creation differs from the order on screen."""
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        return widget
    if layout := widget.layout():
        layout.activate()
    parts = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    shown = sorted((each for each in parts if each.isVisibleTo(widget)), key=lambda each: (each.y(), each.x()))
    return next(filter(None, map(_first_field, shown)), None)
