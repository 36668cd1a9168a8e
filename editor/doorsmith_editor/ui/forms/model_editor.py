"""Builds the editor for a field of any type, and for a whole model, from type annotations."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel
from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QSpacerItem

from doorsmith.model.components.brain import Brain
from doorsmith.model.components.dialogue import Dialogue, Page
from doorsmith.model.components.sprite import Clip
from doorsmith.model.game.declarations import Icon, Item, Variable
from doorsmith.model.game.input_actions import ButtonMap, InputAction, InputMap
from doorsmith.model.game.interface import Display
from doorsmith.model.game.settings import GameModel
from doorsmith.model.identity.uids import UID_LISTS, unclaimed_uid, with_uids
from doorsmith.model.logic.actions import IfAction, Outcome, RandomAction, TilesAction, key_of
from doorsmith.model.logic.expressions import EVENT_FIELDS
from doorsmith.model.logic.rules import Rule
from doorsmith.model.map.layers import Layer
from doorsmith.model.map.tileset import TileInfo, Tileset
from doorsmith.model.schema.base import Identified, Model, Name, resolve_fields
from doorsmith.model.schema.descriptions import field_description
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.document.naming import unique_name
from doorsmith_editor.project.document.uids import new_uid
from doorsmith_editor.project.edits.dialogue_edits import with_jumps_labelled
from doorsmith_editor.project.refactor.rename import detect_rename, rename
from doorsmith_editor.project.refactor.rewriter import Symbol, rename_local
from doorsmith_editor.ui.dialogs.confirm_delete import may_delete
from doorsmith_editor.ui.forms import new_items, wording
from doorsmith_editor.ui.forms.conditions.editor import (
    ConditionEditor,
    EventFilter,
    filtered_fields,
    without_stale_filters,
)
from doorsmith_editor.ui.forms.conditions.goal import GoalEditor
from doorsmith_editor.ui.forms.fields.basic import FieldEditor, NumberEditor, TextEditor, editor_for
from doorsmith_editor.ui.forms.fields.bindings import BindingsEditor
from doorsmith_editor.ui.forms.fields.cards import CardListSpec, CardsEditor
from doorsmith_editor.ui.forms.fields.compound import OptionalEditor, RowsEditor, ValueEditor
from doorsmith_editor.ui.forms.fields.expression import ExpressionEditor
from doorsmith_editor.ui.forms.fields.field_type import FieldType
from doorsmith_editor.ui.forms.fields.image_region import IconEditor, RectEditor
from doorsmith_editor.ui.forms.fields.pickers import picker_for
from doorsmith_editor.ui.forms.fields.props import PropsEditor
from doorsmith_editor.ui.forms.fields.sprite_icons import item_icon
from doorsmith_editor.ui.forms.fields.tile_area import AreaEditor, TileEditor
from doorsmith_editor.ui.forms.fields.undo_keys import share_undo_keys
from doorsmith_editor.ui.forms.names.project_names import DECLARED_IN
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.forms.summaries import step_key, summary
from doorsmith_editor.ui.widgets.basic import label, tooltip
from doorsmith_editor.ui.widgets.use_list import all_uses

_LONGEST_NAME = 200
_REFERRED_TO = (*DECLARED_IN, "timeline", "action", "routine")
_INITIAL_RESOLUTION = (320, 180)
_ORDER: dict[type, tuple[str, ...]] = {
    Rule: ("on", "where", "do", "once"),  # so that it reads as a sentence
    Page: ("text", "choices", "when", "do", "goto", "end", "speaker", "portrait", "label"),
}
_NESTING = (IfAction, RandomAction, Outcome)
"""Their lists take the whole width, under their captions, so that each level is indented only a little."""
_NAME_DEFINING_LISTS: dict[tuple[type, str], tuple[str, str]] = {
    (Brain, "states"): ("state", "name"),
    (Dialogue, "pages"): ("page", "label"),
}
"""Lists whose members name each other: the kind of name, and the field that gives it."""


def field_editor(scope: FieldScope, kind: type[BaseModel], field: str, always_set: bool = False) -> FieldEditor:
    """The editor for one field of a model.

    With `always_set` an optional field has no check box, for a form that shows a computed value in place of None.
    """
    info = kind.model_fields[field]
    empty_text = wording.empty_text(kind, field)
    field_type = FieldType.of(info.annotation, *info.metadata)
    if kind in (InputMap, ButtonMap) or (kind is InputAction and field in ("keys", "buttons")):
        return BindingsEditor(for_gamepad=kind is ButtonMap or field == "buttons")
    if (kind, field) == (Variable, "value"):
        return ValueEditor()
    if field == "props" and kind in (Layer, TileInfo, Tileset):
        return PropsEditor(scope.session)
    if field_type.type is Icon:
        return IconEditor(scope)
    if (kind, field) == (GameModel, "goal"):
        return GoalEditor(scope, empty_text)
    editor = _editor_for_type(scope, field_type, field, empty_text)
    if kind is TilesAction and field in ("tiles", "tile"):
        return (AreaEditor if field == "tiles" else TileEditor)(scope, editor)
    if field == "rect" and "image" in kind.model_fields:
        return RectEditor(scope, editor)
    if field == "slices" and isinstance(editor, NumberEditor):
        editor.label_parts("L", "T", "R", "B")
    is_number = isinstance(editor, NumberEditor)
    if field_type.optional and not always_set and (is_number or isinstance(editor, ModelEditor | CardsEditor)):
        first = (
            (lambda: _INITIAL_RESOLUTION) if kind is Display else partial(new_items.initial_value, scope, field_type)
        )
        return OptionalEditor(editor, first, empty_text, below=not is_number)
    return editor


def with_value(model: Model, field: str, value: object) -> Any:
    """A copy of `model` with a field set. A default value unsets it, so that the file leaves it out."""
    changed = model.changed(**{field: value})
    info = type(model).model_fields[field]
    if info.is_required():
        return changed
    new = getattr(changed, field)
    default = info.get_default(call_default_factory=True)
    is_default = new == default and isinstance(new, bool) == isinstance(default, bool)
    return changed.without(field) if is_default else changed


class ModelEditor(FieldEditor):
    """Edits a model, with a row for each field, or for each of `fields`."""

    def __init__(self, scope: FieldScope, kind: type[Model], fields: Sequence[str] | None = None) -> None:
        super().__init__()
        resolve_fields(kind)
        self._session = scope.session
        self._model: Model | None = None
        self._rows: dict[str, tuple[QLabel, FieldEditor]] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(8)
        self._grid.setVerticalSpacing(6)
        self._grid.setColumnMinimumWidth(0, 64)
        self._grid.setColumnStretch(1, 1)
        # Without it, a number's narrow box sets the column's width, and the spare room goes to the captions.
        self._grid.addItem(QSpacerItem(0, 0, QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed), 0, 1)
        self._scope = inner = scope.within(lambda: self._model)
        self._is_nesting = kind in _NESTING
        self._filters: dict[str, tuple[QLabel, EventFilter]] = {}
        for field in fields or _ORDER.get(kind) or kind.model_fields:
            info = kind.model_fields[field]
            is_fixed = get_origin(info.annotation) is Literal and len(get_args(info.annotation)) == 1
            if not is_fixed and field != "uid":
                editor = field_editor(inner, kind, field)
                editor.setObjectName(f"{kind.__name__}.{field}")
                editor.edited.connect(partial(self._set, field))
                self._rows[field] = (
                    self.add_row(wording.caption(kind, field), editor, field_description(kind, field)),
                    editor,
                )
            if (kind, field) == (Rule, "on"):
                self._add_event_filters()
        if not self._rows:
            self._grid.addWidget(label(kind.__doc__ or "", "dim", wrap=True), 1, 0, 1, 2)

    def add_row(self, caption: str, editor: FieldEditor, tip: str, first: bool = False) -> QLabel:
        text = label(caption, "dim")
        index = 0 if first else self._grid.rowCount()
        text.setFixedHeight(25)
        text.setToolTip(tooltip(tip))
        editor.setAccessibleName(caption)
        if not isinstance(editor, CardsEditor | ModelEditor):
            editor.setToolTip(tooltip(tip))
            share_undo_keys(editor)
        if self._is_nesting and isinstance(editor, CardsEditor):
            text.setFixedHeight(17)
            self._grid.addWidget(text, index, 0, 1, 2)
            self._grid.addWidget(editor, index + 1, 0, 1, 2)
        else:
            self._grid.addWidget(text, index, 0, Qt.AlignmentFlag.AlignTop)
            self._grid.addWidget(editor, index, 1)
        return text

    def editor(self, field: str) -> FieldEditor:
        return self._rows[field][1]

    def show_value(self, value: Any) -> None:
        self._model = value
        for field, (text, editor) in self._rows.items():
            for widget in (text, editor):
                widget.setVisible(wording.applies(value, field))
            editor.show_value(getattr(value, field))
        for field, (text, picker) in self._filters.items():
            for widget in (text, picker):
                widget.setVisible(is_shown := field in filtered_fields(self._scope, value))
            if is_shown:
                picker.show_value(value)

    def _add_event_filters(self) -> None:
        for field in EVENT_FIELDS:
            picker = EventFilter(self._scope, field)
            picker.setObjectName(f"event.{field}")
            picker.edited.connect(partial(self._set, "where"))
            tip = "The rule hears only the events about this. It is a part of the condition below."
            self._filters[field] = self.add_row(wording.title(field), picker, tip), picker

    def _set(self, field: str, value: object) -> None:
        if (model := self._model) is not None:
            with self._session.attempt():
                changed = with_names_followed(model, with_value(model, field, value), field)
                if changed.model_dump_json(exclude_unset=True) != model.model_dump_json(exclude_unset=True):
                    self.edited.emit(changed)
                    return
            self.show_value(model)


def with_names_followed(before: Model, after: Model, field: str) -> Model:
    """A model whose field was just edited, with what depends on a name in that field brought into line."""
    if isinstance(after, Dialogue):
        after = with_jumps_labelled(after)
    if isinstance(after, TilesAction) and field == "at":
        after = after.changed(tiles=(0, 0, *after.tiles[2:]))
    if isinstance(after, Rule) and field == "on":
        after = with_value(after, "where", without_stale_filters(after))
    if (type(before), field) in _NAME_DEFINING_LISTS:
        kind, key = _NAME_DEFINING_LISTS[type(before), field]
        if renamed := detect_rename(
            *([getattr(each, key) for each in getattr(model, field)] for model in (before, after))
        ):
            after = rename_local(after, kind, *renamed)
            return _with_state_identity(after, *renamed) if isinstance(after, Brain) else after
    return after


def _with_state_identity(brain: Brain, old: str, new: str) -> Brain:
    uid = unclaimed_uid(old, {state.uid for state in brain.states})
    return brain.changed(states=[s.changed(uid=s.uid or uid) if s.name == new else s for s in brain.states])


class NamedModel(NamedTuple):
    """One entry of a dict of models."""

    name: str
    model: Model


class _NamedModelEditor(FieldEditor):
    """A `ModelEditor` with a row for the entry's name."""

    def __init__(self, scope: FieldScope, kind: type[Model]) -> None:
        super().__init__()
        self._form = ModelEditor(scope, kind)
        self._name = TextEditor()
        self._name.setObjectName(f"{kind.__name__} name")
        self._form.add_row("Name", self._name, "What other fields call it.", first=True)
        self._name.edited.connect(lambda name: self.edited.emit(self._entry._replace(name=name)))
        self._form.edited.connect(lambda model: self.edited.emit(self._entry._replace(model=model)))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self._form)

    def show_value(self, value: Any) -> None:
        self._entry: NamedModel = value
        self._name.show_value(value.name)
        self._form.show_value(value.model)


class NamedModelsEditor(CardsEditor):
    """Edits a dict of models as cards. Renaming or deleting an entry accounts for its uses."""

    def __init__(self, scope: FieldScope, kind: type[Model], noun: str) -> None:
        def headline(entry: NamedModel) -> tuple[QIcon, str]:
            text = "  ·  ".join(filter(None, (entry.name, summary(scope, entry.model))))
            return item_icon(scope.session, entry.name) if kind is Item else QIcon(), text

        def uniquely_named(stem: str, model: Model) -> NamedModel:
            return NamedModel(unique_name(stem[:190], [entry.name for entry in self.items], "_"), model)

        super().__init__(
            CardListSpec(
                noun,
                lambda _: _NamedModelEditor(scope, kind),
                headline,
                new=lambda: uniquely_named(noun.split()[-1], new_items.new_model(scope, kind)),
                copy=lambda entry: uniquely_named(*entry),
                ordered=False,
                find_uses=lambda entry: scope.session.uses_requested.emit(self._symbol(entry.name)),
            )
        )
        self._session = scope.session
        self._scene = scope.scene
        self._kind = "action" if kind is InputAction else kind.__name__.lower()

    def show_value(self, value: Any) -> None:
        super().show_value([NamedModel(*pair) for pair in (value or {}).items()])

    def send(self, items: list[Any]) -> None:
        names = [entry.name for entry in items]
        session = self._session
        renamed = detect_rename([entry.name for entry in self.items], names)
        with session.attempt():
            if len(set(names)) < len(names):
                raise EditError("That name is taken.")
            if not all(0 < len(name) <= _LONGEST_NAME for name in names):
                raise EditError(f"A name needs from 1 to {_LONGEST_NAME} characters.")
            if renamed and self._kind in _REFERRED_TO:
                rename(session.document, self._symbol(renamed[0]), renamed[1])
                return
            gone = [self._symbol(entry.name) for entry in self.items if entry.name not in names]
            uses = all_uses(session.project, *gone) if gone and self._kind in _REFERRED_TO else []
            outcome = "It goes on working there, undeclared." if self._kind in DECLARED_IN else ""
            if may_delete(self.window(), session.project, gone[0].name if gone else "", uses, outcome):
                self.edited.emit(dict(items))
                return
        super().show_value(self.items)

    def _symbol(self, name: str) -> Symbol:
        return Symbol(self._kind, name, self._scene.model.id if self._scene and self._kind == "timeline" else None)


class _UidCardsEditor(CardsEditor):
    """Edits rules, steps or pages. Their uids are made explicit, so that any edit preserves them."""

    def show_value(self, value: Any) -> None:
        super().show_value(with_uids(value or ()))

    def send(self, items: list[Any]) -> None:
        super().send([item if item.uid else item.changed(uid=new_uid()) for item in items])


def _editor_for_type(scope: FieldScope, field_type: FieldType, field: str, empty_text: str) -> FieldEditor:
    if names := field_type.names:
        if names.kind == "expression" and field_type.optional:
            return ConditionEditor(scope, empty_text)
        if names.kind in ("expression", "text"):
            return ExpressionEditor(
                scope, names.kind == "text", empty_text if field_type.optional else None, names.one_line
            )
        if names.writes and names.kind in ("state", "page"):
            return TextEditor(field_type.optional)
        return picker_for(scope, names, empty_text if field_type.optional else None)
    if _is_model(field_type.type):
        nested = ModelEditor(scope, field_type.type)
        nested.setProperty("nested", True)
        nested.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        nested.setContentsMargins(10, 8, 8, 8)
        return nested
    origin = get_origin(field_type.type)
    parts = get_args(field_type.type)
    noun = wording.member_noun(field)
    if origin is dict and _is_model(parts[1]) and parts[1] is not Clip:
        return NamedModelsEditor(scope, parts[1], noun)
    if origin is tuple and parts[-1] is Ellipsis:
        if kinds := _models_in(parts[0]):
            has_uids = field in UID_LISTS and issubclass(kinds[0], Identified)
            return (_UidCardsEditor if has_uids else CardsEditor)(_card_spec(scope, kinds, noun))
        member = FieldType.of(parts[0])
        is_name_filter = field_type.optional and field_type.type == tuple[Name, ...]  # has an editor of its own
        if member.names or (member.is_plain and not is_name_filter):
            make = partial(_editor_for_type, scope, member, field, empty_text)
            return RowsEditor(make, partial(new_items.initial_value, scope, member), noun)
    return editor_for(field_type, empty_text)


def _card_spec(scope: FieldScope, kinds: list[type[Model]], noun: str) -> CardListSpec:
    def headline(model: Model) -> tuple[QIcon, str]:
        return new_items.step_icon(step_key(model)), summary(scope, model) or f"A new {noun.split()[-1]}"

    return CardListSpec(
        noun,
        lambda model: ModelEditor(scope, type(model)),
        headline,
        new=partial(new_items.new_model, scope, kinds[0]),
        fill_menu=partial(new_items.fill_menu, scope, {key_of(kind): kind for kind in kinds}) if kinds[1:] else None,
        copy=partial(new_items.copy_of, scope),
    )


def _is_model(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Model)


def _models_in(annotation: Any) -> list[type[Model]]:
    """The model that an annotation is, or those of which it is a union."""
    if _is_model(annotation):
        return [annotation]
    parts = get_args(annotation)[:1] if get_origin(annotation) is Annotated else get_args(annotation)
    return [kind for part in parts for kind in _models_in(part)]
