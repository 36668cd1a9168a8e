"""Editing a list of models as collapsible cards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QMenu, QScrollArea, QSizePolicy, QWidget

from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import (
    add_button,
    column,
    commit_typing,
    discard,
    focus_first_field,
    named,
    row,
    small_button,
)

AddItem = Callable[[Callable[[], object]], None]
"""Adds the item that its argument makes."""


@dataclass(frozen=True)
class CardListSpec:
    """How a `CardsEditor` creates, summarises, copies and edits its items."""

    noun: str
    """What an item is called, with its article, as in "a rule"."""
    body: Callable[[Any], FieldEditor]
    headline: Callable[[Any], tuple[QIcon, str]]
    new: Callable[[], object] | None = None
    fill_menu: Callable[[QMenu, AddItem], None] | None = None
    """In place of `new`, where there are several kinds to add."""
    copy: Callable[[Any], object] = lambda item: item
    ordered: bool = True
    find_uses: Callable[[Any], object] | None = None


class _CardHeader(QAbstractButton):
    """The button that shows a card's icon and summary, and opens it."""

    def __init__(self) -> None:
        super().__init__()
        self.summary = ""
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(40, 28)

    def paintEvent(self, event: QPaintEvent) -> None:
        left = 22 if self.icon().isNull() else 44
        chevron = "chevron-down" if self.isChecked() else "chevron-right"
        with QPainter(self) as painter:
            theme.icon(chevron, theme.ACCENT if self.hasFocus() else theme.DIM).paint(painter, 3, 6, 16, 16)
            self.icon().paint(painter, 22, 6, 16, 16)
            text = self.fontMetrics().elidedText(self.summary, Qt.TextElideMode.ElideRight, self.width() - left)
            painter.drawText(self.rect().adjusted(left, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)


class ItemCard(QFrame):
    """One item: a header with buttons, and an editor that is built when first opened."""

    edited = Signal(object, object)
    """Carries the card, and its new item."""
    command_requested = Signal(object, str)

    def __init__(self, spec: CardListSpec, item: object) -> None:
        super().__init__()
        self.setObjectName("item")
        self.item = item
        self._spec = spec
        self.headline = _CardHeader()
        self.headline.toggled.connect(self._set_open)
        self._body: FieldEditor | None = None
        commands = {"up": "arrow-up", "down": "arrow-down"} if spec.ordered else {}
        commands |= {"duplicate": "content-copy", "remove": "close"}
        self.buttons = {
            name: small_button(
                icon, f"Move {name}" if "arrow" in icon else name.capitalize(), partial(self._request, name), 14
            )
            for name, icon in commands.items()
        }
        if find_uses := spec.find_uses:
            uses = small_button("text-box-search-outline", "Find uses", lambda: find_uses(self.item), 14)
            self.buttons = {"uses": uses} | self.buttons
        self._column = column(row(self.headline, *self.buttons.values(), spacing=1, margins=(0, 0, 4, 0)))
        self.setLayout(self._column)

    def show_item(self, item: object) -> None:
        self.item = item
        icon, summary = self._spec.headline(item)
        self.headline.summary = " ".join(summary.split())
        self.headline.setAccessibleName(self.headline.summary)
        self.headline.setIcon(icon)
        self.headline.update()
        if self._body and self.headline.isChecked():
            self._body.show_value(item)

    def begin_typing(self) -> None:
        """Focus the first field, so that a new card can be filled in without another click."""
        if self._body:
            focus_first_field(self._body)

    def _set_open(self, is_open: bool) -> None:
        commit_typing()
        if self._body is None:  # made late, so that a long list is quick to show
            self._body = self._spec.body(self.item)
            self._body.setContentsMargins(10, 2, 8, 8)
            self._body.edited.connect(self._send)
            self._column.addWidget(self._body)
        self.show_item(self.item)
        self._body.setVisible(is_open)

    def _send(self, item: object) -> None:
        self.edited.emit(self, item)

    def _request(self, command: str, *_: object) -> None:
        commit_typing()
        self.command_requested.emit(self, command)


class CardsEditor(FieldEditor):
    """Edits a list as cards.

    A card is matched to its item through edits, moves and undo, so it keeps its focus and stays open.
    """

    def __init__(self, spec: CardListSpec) -> None:
        super().__init__()
        self._spec = spec
        self.cards: list[ItemCard] = []
        self._removed_while_open: list[object] = []
        """The items of cards that were open when removed. If undo restores one, its card opens again."""
        add = add_button(f"Add {spec.noun}")
        if spec.fill_menu:
            add.setMenu(menu := QMenu(add))
            menu.aboutToShow.connect(partial(self._fill, menu))
        else:
            add.clicked.connect(self._add_new)
        self._column = column(row(add, None), spacing=4)
        self.setLayout(self._column)

    @property
    def items(self) -> list[Any]:
        return [card.item for card in self.cards]

    def show_value(self, value: Any) -> None:
        items = list(value or ())
        kept, gone = _matched(self.cards, items)
        for card in gone:
            if card.headline.isChecked():
                self._removed_while_open = [*self._removed_while_open[-20:], card.item]
        self.cards = [card or self._card(item) for card, item in zip(kept, items, strict=True)]
        for card in gone:
            discard(card)
        for index, (card, item) in enumerate(zip(self.cards, items, strict=True)):
            if self._column.indexOf(card) != index:
                self._column.removeWidget(card)
                self._column.insertWidget(index, card)
            card.show_item(item)
            if self._spec.ordered:
                card.buttons["up"].setEnabled(index > 0)
                card.buttons["down"].setEnabled(index < len(items) - 1)
            if kept[index] is None and item in self._removed_while_open:
                card.headline.setChecked(True)

    def reveal(self, index: int) -> None:
        """Open a card, and scroll to it."""
        if 0 <= index < len(self.cards):
            card = self.cards[index]
            card.headline.setChecked(True)
            QTimer.singleShot(30, card, partial(_scroll_to, card))  # once the form has grown

    def send(self, items: list[Any]) -> None:
        self.edited.emit(items)

    def _card(self, item: object) -> ItemCard:
        card = named(ItemCard(self._spec, item), "item")
        card.edited.connect(self._replace)
        card.command_requested.connect(self._run_command)
        return card

    def _fill(self, menu: QMenu) -> None:
        if self._spec.fill_menu and menu.isEmpty():
            self._spec.fill_menu(menu, self._add)

    def _add_new(self) -> None:
        if self._spec.new:
            self._add(self._spec.new)

    def _add(self, make: Callable[[], object]) -> None:
        commit_typing()
        count = len(self.cards)
        self.send([*self.items, make()])
        self.reveal(count)
        if count < len(self.cards):
            self.cards[count].begin_typing()

    def _replace(self, edited: ItemCard, item: object) -> None:
        if edited in self.cards:  # one that was removed may still lose its focus
            self.send([item if card is edited else card.item for card in self.cards])

    def _run_command(self, card: ItemCard, command: str) -> None:
        items = self.items
        index = self.cards.index(card)
        if command == "duplicate":
            items.insert(index + 1, self._spec.copy(card.item))
        elif command == "remove":
            del items[index]
        else:
            items.insert(index + (1 if command == "down" else -1), items.pop(index))
        self.send(items)


def _matched(cards: Sequence[ItemCard], items: Sequence[object]) -> tuple[list[ItemCard | None], list[ItemCard]]:
    """Match cards to items. Returns the card or None for each item, and the cards left over."""
    found: list[ItemCard | None] = [
        cards[index] if index < len(cards) and cards[index].item == item else None for index, item in enumerate(items)
    ]
    unused = [card for card in cards if card not in found]
    tests: tuple[Callable[[object, object], bool], ...] = (lambda a, b: a == b, lambda a, b: type(a) is type(b))
    for fits in tests:
        for index, item in enumerate(items):
            if found[index] is None and (card := next((each for each in unused if fits(each.item, item)), None)):
                found[index] = card
                unused.remove(card)
    return found, unused


def _scroll_to(widget: QWidget) -> None:
    parent = widget.parentWidget()
    while parent and not isinstance(parent, QScrollArea):
        parent = parent.parentWidget()
    if isinstance(parent, QScrollArea) and (content := parent.widget()):
        top = widget.mapTo(content, widget.rect().topLeft()).y()
        parent.ensureVisible(0, top + widget.height(), 0, 40)
        parent.ensureVisible(0, top, 0, 8)
