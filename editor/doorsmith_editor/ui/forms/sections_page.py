"""The base of the Game and Logic tabs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, runtime_checkable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem, QScrollArea, QStackedWidget, QWidget

from doorsmith.model.project.sources import Source
from doorsmith.model.schema.base import Model
from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.forms.fields.cards import CardsEditor
from doorsmith_editor.ui.forms.model_editor import NamedModelsEditor, field_editor, with_value
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, commit_typing, label, named, row
from doorsmith_editor.ui.widgets.system_keys import completion_key_text

_MAX_WIDTH = 820


@runtime_checkable
class _ShowsMembers(Protocol):
    def reveal(self, index: int) -> None: ...


@dataclass(frozen=True)
class Section:
    """One entry of a `SectionsPage`: how to build its editor, and to read and write its value."""

    key: str
    title: str
    icon: str
    description: str
    build: Callable[[], FieldEditor]
    read: Callable[[], Any]
    """Gives None while the section does not apply."""
    write: Callable[[Any], object]
    fills: bool = False
    """Whether its editor takes the whole page, with no heading."""


def field_section(scope: FieldScope, source: Source[Any], field: str, title: str, icon: str, about: str) -> Section:
    """The section that edits one field of a file's model."""

    def write(value: object) -> None:
        scope.session.document.set_model(source, with_value(source.model, field, value), f"Edit {field}")

    kind: type[Model] = type(source.model)
    build = partial(field_editor, scope, kind, field)
    return Section(field, title, icon, about, build, lambda: getattr(source.model, field), write)


class SectionsPage(QWidget):
    """A list of sections, and the form of the current one. Forms are built when first shown."""

    def __init__(self, session: Session, sections: list[Section], horizontal: bool = False) -> None:
        super().__init__()
        completing = f"{completion_key_text()} lists what an expression can use"
        self.hint = f"Click a card to open it. {completing}. Hover over a caption for help."
        self.session = session
        self._sections = sections
        self._forms: dict[str, tuple[QScrollArea, FieldEditor]] = {}
        self._stack = QStackedWidget()
        self.list = named(QListWidget(), "sections")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setIconSize(QSize(16, 16))
        for section in sections:
            item = QListWidgetItem(theme.icon(section.icon, theme.DIM), section.title, self.list)
            wanted = self.fontMetrics().horizontalAdvance(section.title) + 48
            item.setSizeHint(QSize(max(104, wanted), 28) if horizontal else QSize(104, 26))
        if horizontal:
            self.list.setFlow(QListView.Flow.LeftToRight)
            self.list.setFixedHeight(40)
            self.setLayout(column(self.list, self._stack))
        else:
            self.list.setFixedWidth(132)
            self.setLayout(row(self.list, self._stack, spacing=0))
        self.list.setCurrentRow(0)
        self.list.currentRowChanged.connect(self._refresh)
        session.edit_finished.connect(self._refresh)

    @property
    def title(self) -> str:
        raise NotImplementedError

    @property
    def exists(self) -> bool:
        """Whether what it edits is still in the project."""
        return True

    @property
    def section(self) -> str:
        """The key of the current section."""
        return self._sections[self.list.currentRow()].key

    def previews(self, key: str) -> list[QWidget]:
        """The widgets to show above a section's form."""
        return []

    def show_section(self, key: str, member: str = "") -> None:
        """Switch to a section. `member` is the index or the name of a card to open."""
        keys = [section.key for section in self._sections]
        if key not in keys:
            return
        commit_typing()
        self.list.setCurrentRow(keys.index(key))
        self._refresh()
        editor = self._forms[key][1] if key in self._forms else None
        if isinstance(editor, NamedModelsEditor):
            names = [entry.name for entry in editor.items]
            # A name may hold dots, so it cannot be told from the path that follows it.
            fitting = [name for name in names if f"{member}.".replace(",", ".").startswith(f"{name}.")]
            editor.reveal(names.index(max(fitting, key=len)) if fitting else -1)
        elif editor and member.isdecimal():
            if isinstance(editor, _ShowsMembers):
                editor.reveal(int(member))
            elif cards := _first_list(editor):
                cards.reveal(int(member))

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not (self.isVisible() and self.exists):
            return
        values = [section.read() for section in self._sections]
        for index, value in enumerate(values):
            self.list.setRowHidden(index, value is None)
        if values[index := self.list.currentRow()] is None:
            self.list.setCurrentRow(next(at for at, value in enumerate(values) if value is not None))
            return
        section = self._sections[index]
        is_new = section.key not in self._forms
        scroll, editor = self._forms[section.key] = self._forms.get(section.key) or self._form(section)
        editor.show_value(values[index])
        if is_new and not section.fills and (cards := _first_list(editor)) and len(cards.cards) == 1:
            cards.cards[0].headline.setChecked(True)
        self._stack.setCurrentWidget(scroll)

    def _form(self, section: Section) -> tuple[QScrollArea, FieldEditor]:
        editor = section.build()
        scroll = QScrollArea(widgetResizable=True)
        editor.setProperty("nested", False)  # the page needs no second frame
        editor.setContentsMargins(0, 0, 0, 0)
        editor.edited.connect(self._write)
        self._stack.addWidget(scroll)
        if section.fills:
            scroll.setWidget(editor)
            return scroll, editor
        body = QWidget()
        heading = column(label(section.title, "heading"), label(section.description, "dim", wrap=True), spacing=3)
        body.setLayout(column(heading, *self.previews(section.key), editor, None, spacing=12, margins=(16, 12, 12, 16)))
        body.setMaximumWidth(_MAX_WIDTH)
        scroll.setWidget(body)
        return scroll, editor

    def _write(self, value: object) -> None:
        key = next(key for key, (_, editor) in self._forms.items() if editor is self.sender())
        if self.exists:
            with self.session.attempt():
                next(section for section in self._sections if section.key == key).write(value)
                return
            self._refresh()  # it was refused


def _first_list(editor: FieldEditor) -> CardsEditor | None:
    return editor if isinstance(editor, CardsEditor) else editor.findChild(CardsEditor)
