"""The rows of a condition: a check, a typed part, or a group of more rows."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMenu, QSizePolicy, QWidget

from doorsmith.model.schema.base import RefersTo
from doorsmith_editor.ui.forms.conditions import subjects
from doorsmith_editor.ui.forms.conditions.subjects import SIGN_TITLES, SUBJECTS
from doorsmith_editor.ui.forms.conditions.tree import COMPARED, LARGEST, Check, Group, Part, Typed
from doorsmith_editor.ui.forms.fields.basic import ChoiceEditor, FieldEditor, NumberEditor, Option, TextEditor
from doorsmith_editor.ui.forms.fields.expression import ExpressionEditor
from doorsmith_editor.ui.forms.fields.field_type import FieldType
from doorsmith_editor.ui.forms.fields.pickers import NamePicker
from doorsmith_editor.ui.forms.fields.undo_keys import share_undo_keys
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import add_button, column, commit_typing, discard, named, row, small_button

_MODES: list[Option] = [
    ("All of these", (True, False)),
    ("Any of these", (False, False)),
    ("None of these", (False, True)),
    ("Not all of these", (True, True)),
]
_ROOM_FOR_TWO = 215
_ROOM_FOR_FOUR = 440


class CheckRow(FieldEditor):
    """Its lists stand side by side where there is room, and else one under another."""

    def __init__(self, scope: FieldScope, check: Check) -> None:
        super().__init__()
        self._scope = scope
        self._check = check
        self._subject = named(ChoiceEditor(self._subjects), "condition subject")
        self._subject.edited.connect(self._set_subject)
        self._editors: dict[str, FieldEditor] = {}
        self._head = row(self._subject, spacing=3)
        self._lines = row(self._head, spacing=3)
        if kind := SUBJECTS[check.subject].names:
            self._head.addWidget(self._add("name", NamePicker(subjects.own_scene(scope), RefersTo(kind))))
        if check.subject in COMPARED:
            sign = self._add("sign", ChoiceEditor(self._signs))
            self._lines.addLayout(row(sign, self._add("value", _value_editor(check)), spacing=3))
        for editor in (self._subject, *self._editors.values()):
            editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(self._lines)

    def show_value(self, value: Any) -> None:
        self._check = value
        self._subject.show_value((value.subject, value.negated))
        for field, editor in self._editors.items():
            editor.show_value(getattr(value, field))
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        pair = (self._subject, self._editors.get("name", self._subject))
        two = max(_ROOM_FOR_TWO, 2 * max(each.needed_width() for each in pair))
        for layout, room in ((self._head, two), (self._lines, _ROOM_FOR_FOUR)):
            across = self.width() >= room
            layout.setDirection(QBoxLayout.Direction.LeftToRight if across else QBoxLayout.Direction.TopToBottom)
            for index in range(layout.count()):
                layout.setStretch(index, int(across))

    def _add(self, field: str, editor: FieldEditor) -> FieldEditor:
        self._editors[field] = named(editor, f"condition {field}")
        share_undo_keys(editor)
        editor.edited.connect(partial(self._set, field))
        return editor

    def _subjects(self) -> list[Option]:
        keys = dict.fromkeys([*subjects.offered(self._scope), self._check.subject])
        both = ((SUBJECTS[key][negated], (key, bool(negated))) for key in keys for negated in (0, 1))
        return [(str(title), value) for title, value in both if title]

    def _signs(self) -> list[Option]:
        is_number = subjects.value_type(self._check.value) is float
        return [
            (title, sign) for sign, title in SIGN_TITLES.items() if is_number or sign in ("==", "!=", self._check.sign)
        ]

    def _set_subject(self, choice: tuple[str, bool]) -> None:
        self.edited.emit(subjects.new_check(self._scope, *choice, like=self._check))

    def _set(self, field: str, value: Any) -> None:
        if field == "name":
            self.edited.emit(subjects.with_name(self._scope, self._check, value))
        else:
            is_whole = isinstance(value, float) and value.is_integer()
            change: dict[str, Any] = {field: int(value) if is_whole else value}
            self.edited.emit(replace(self._check, **change))


class TypedRow(FieldEditor):
    def __init__(self, scope: FieldScope) -> None:
        super().__init__()
        self._box = named(ExpressionEditor(scope, False, "An expression"), "typed part")
        self._box.edited.connect(lambda text: self.edited.emit(Typed(text or "")))
        self.setLayout(row(self._box))

    def show_value(self, value: Any) -> None:
        self._box.show_value(value.text)


class GroupEditor(FieldEditor):
    """A row for each part, under a list that says how they are joined."""

    def __init__(self, scope: FieldScope, is_outermost: bool) -> None:
        super().__init__()
        self._scope = scope
        self._is_outermost = is_outermost
        self._group = Group()
        self._rows: list[tuple[object, QWidget, FieldEditor]] = []
        self._mode = named(ChoiceEditor(lambda: _MODES), "condition mode")
        self._mode.setMaximumWidth(150)
        self._mode.edited.connect(self._set_mode)
        add = add_button("Add a condition")
        add.setMenu(menu := QMenu(add))
        menu.aboutToShow.connect(partial(self._fill, menu))
        self._column = column(self._mode, row(add, None), spacing=4)
        self.setLayout(self._column)
        if is_outermost:
            self._mode.hide()
        else:
            self.setProperty("nested", True)
            self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
            self.setContentsMargins(6, 5, 2, 3)

    def show_value(self, value: Any) -> None:
        self._group = group = value
        self._mode.show_value((group.needs_all, group.negated))
        self._mode.setVisible(not self._is_outermost or len(group.parts) > 1 or group.negated)
        is_all_typed = self._is_outermost and not group.negated and [type(each) for each in group.parts] == [Typed]
        parts = () if is_all_typed and group.parts[0].text else group.parts  # the typed form shows it already
        while len(self._rows) > len(parts):
            discard(self._rows.pop()[1])
        for index, part in enumerate(parts):
            if index == len(self._rows):
                self._rows.append(self._new_row(index, part))
            elif self._rows[index][0] != _shape_of(part):
                discard(self._rows[index][1])
                self._rows[index] = self._new_row(index, part)
            self._rows[index][2].show_value(part)

    def _new_row(self, index: int, part: Part) -> tuple[object, QWidget, FieldEditor]:
        editor: FieldEditor
        if isinstance(part, Check):
            editor = CheckRow(self._scope, part)
        else:
            editor = TypedRow(self._scope) if isinstance(part, Typed) else GroupEditor(self._scope, False)
        editor.edited.connect(partial(self._on_edited, editor))
        remove = small_button("close", "Remove this condition", partial(self._remove, index), 14)
        remove.setObjectName("remove condition")
        remove.setFixedSize(18, 25)
        line = QWidget()
        line.setLayout(layout := row(editor, spacing=1))
        layout.addWidget(remove, 0, Qt.AlignmentFlag.AlignTop)
        self._column.insertWidget(index + 1, line)
        return _shape_of(part), line, editor

    def _fill(self, menu: QMenu) -> None:
        commit_typing()
        menu.clear()
        for key in subjects.offered(self._scope):
            icon = theme.icon(SUBJECTS[key].icon, theme.ACCENT)
            menu.addAction(icon, SUBJECTS[key].title, partial(self._add_check, key))
        menu.addSeparator()
        menu.addAction(theme.icon("code-parentheses", theme.ACCENT), "A group: all, any or none", self._add_group)
        menu.addAction(theme.icon("keyboard-outline", theme.ACCENT), "A typed expression", self._add_typed)

    def _add_check(self, subject: str) -> None:
        self._splice(len(self._group.parts), subjects.new_check(self._scope, subject))

    def _add_group(self) -> None:
        self._splice(len(self._group.parts), Group(needs_all=not self._group.needs_all))

    def _add_typed(self) -> None:
        self._splice(len(self._group.parts), Typed(""))

    def _on_edited(self, editor: FieldEditor, part: Part) -> None:
        for index, (_, _, each) in enumerate(self._rows):
            if each is editor:  # one that was removed may still lose its focus
                self._splice(index, part)
                return

    def _remove(self, index: int, *_: object) -> None:
        commit_typing()
        self._splice(index)

    def _splice(self, index: int, *new: Part) -> None:
        parts = self._group.parts
        self.edited.emit(replace(self._group, parts=(*parts[:index], *new, *parts[index + 1 :])))

    def _set_mode(self, mode: tuple[bool, bool]) -> None:
        self.edited.emit(replace(self._group, needs_all=mode[0], negated=mode[1]))


def _shape_of(part: Part) -> object:
    """Parts of one shape can be shown by the same widgets."""
    if not isinstance(part, Check):
        return type(part)
    return SUBJECTS[part.subject].names, part.subject in COMPARED and subjects.value_type(part.value)


def _value_editor(check: Check) -> FieldEditor:
    if isinstance(check.value, bool):
        return ChoiceEditor(lambda: [("on", True), ("off", False)])
    if isinstance(check.value, str):
        return TextEditor()
    is_count = check.subject == "count"
    return NumberEditor([FieldType(int if is_count else float, minimum=0 if is_count else -LARGEST, maximum=LARGEST)])
