"""Adding to a list: the menu of actions, and the initial values of a new item."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Literal, get_args, get_origin

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMenu

from doorsmith.model.components.brain import Brain, Change, State
from doorsmith.model.logic.actions import ACTIONS, AnimateAction, TilesAction
from doorsmith.model.logic.rules import Rule
from doorsmith.model.schema.base import PLAYER, SELF, Model
from doorsmith_editor.project.document.naming import unique_name
from doorsmith_editor.ui.forms import wording
from doorsmith_editor.ui.forms.fields.cards import AddItem
from doorsmith_editor.ui.forms.fields.field_type import FieldType
from doorsmith_editor.ui.forms.names.choices import choices
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import tooltip

_GROUPS = {
    "Logic": {
        "if": ("If and else", "source-branch"),
        "random": ("Random choice", "dice-multiple-outline"),
        "wait": ("Wait", "timer-sand"),
        "call": ("Call a routine", "function"),
    },
    "Staging": {
        "move": ("Move an entity", "walk"),
        "face": ("Turn an entity", "compass-outline"),
        "animate": ("Play a clip", "animation-play-outline"),
        "pan": ("Pan the camera", "video-outline"),
        "shake": ("Shake the view", "vibrate"),
        "flash": ("Flash the view", "flash-outline"),
    },
    "Words and sound": {
        "say": ("Say", "message-text-outline"),
        "sound": ("Play a sound", "volume-high"),
        "music": ("Change the music", "music-note"),
        "screen": ("Show a screen", "monitor"),
    },
    "Items and memory": {
        "give": ("Give an item", "gift-outline"),
        "take": ("Take an item", "hand-back-right-outline"),
        "equip": ("Equip an item", "bow-arrow"),
        "latch": ("Set a latch", "toggle-switch-outline"),
        "set": ("Set a variable", "variable"),
    },
    "Entities": {
        "spawn": ("Spawn", "creation"),
        "destroy": ("Destroy", "trash-can-outline"),
        "activate": ("Switch on or off", "power"),
    },
    "Danger": {"hurt": ("Hurt", "heart-broken"), "heal": ("Heal", "heart-plus"), "attack": ("Attack", "sword")},
    "Time and events": {
        "timeline": ("Start a timeline", "movie-open-outline"),
        "timer": ("Start a timer", "timer-outline"),
        "emit": ("Send an event", "bullhorn-outline"),
    },
    "The game": {
        "travel": ("Travel", "door-open"),
        "tiles": ("Set tiles and walls", "wall"),
        "restart": ("Restart the scene", "restart"),
        "save": ("Save", "content-save-outline"),
        "win": ("Win", "trophy-outline"),
    },
}
"""The title and the icon of each step, by submenu. A step that is not here is listed after them, under its key."""
_DEFAULT_ICON = "lightning-bolt-outline"
_INITIAL_VALUES: dict[str, object] = {
    "wait": 1.0,
    "shake": 0.25,
    "if_": None,
    "random": [{}, {}],
    "music": None,
    "tiles": (0, 0, 1, 1),
    "save": "auto",
    "say": "",
    "emit": "my_event",
    "hurt": PLAYER,
    "heal": PLAYER,
}
"""For the steps whose key field needs a better first value than its type gives."""


def step_icon(key: str | None) -> QIcon:
    """The icon of an action or a timeline step. With no key it is null."""
    found = next((group[key][1] for group in _GROUPS.values() if key in group), _DEFAULT_ICON)
    return theme.icon(found, theme.ACCENT) if key else QIcon()


def fill_menu(scope: FieldScope, kinds: Mapping[str, type[Model]], menu: QMenu, add: AddItem) -> None:
    """Add an entry for each kind of step."""

    def entry(parent: QMenu, key: str, title: str) -> None:
        make = partial(new_model, scope, kinds[key])
        parent.addAction(step_icon(key), title, lambda: add(make)).setToolTip(tooltip(kinds[key].__doc__ or ""))
        parent.setToolTipsVisible(True)

    for name, group in _GROUPS.items():
        if keys := [key for key in group if key in kinds]:
            submenu = menu.addMenu(step_icon(keys[0]), name)
            for key in keys:
                entry(submenu, key, group[key][0])
    for key in kinds:
        if not any(key in group for group in _GROUPS.values()):
            entry(menu, key, wording.title(key))


def new_model(scope: FieldScope, kind: type[Model]) -> Model:
    """A new model, whose required fields have values that are valid in this scope."""
    values: dict[str, Any] = {}
    for name, info in kind.model_fields.items():
        if info.is_required():
            field_type = FieldType.of(info.annotation, *info.metadata)
            is_preset = name in _INITIAL_VALUES and ACTIONS[info.alias or name] is kind
            value = _INITIAL_VALUES[name] if is_preset else initial_value(scope, field_type, name)
            values[info.alias or name] = value
    if kind is AnimateAction:
        offered = choices(scope.within(lambda: AnimateAction.model_validate(values)), "clip")
        values["clip"] = offered[0].value if offered else "idle"
    if kind is TilesAction and scope.scene is None:
        values["at"] = SELF if scope.has_self else PLAYER
    if kind is State:
        values["name"] = _free_state_name(scope, "state")
    if kind is Change and (state := scope.nearest(State)):
        others = [each.value for each in choices(scope, "state") if each.value != state.name]
        values["to"] = others[0] if others else state.name
    if kind is Rule and scope.has_self:
        values["on"] = "use"
    elif kind is Rule and scope.scene:
        values["on"] = "scene.entered"
    return kind.model_validate(values)


def copy_of(scope: FieldScope, model: Model) -> Model:
    """A duplicate, without the name and the uid that must be unique."""
    if isinstance(model, State):
        return model.changed(name=_free_state_name(scope, model.name[:190])).without("uid")
    return model.without("label", "uid")


def initial_value(scope: FieldScope, field_type: FieldType, field: str = "") -> object:
    """A valid first value for a required field."""
    if names := field_type.names:
        if names.kind in ("text", "expression"):
            return ""
        offered: Sequence[str | None] = [each.value for each in choices(scope, names.kind)]
        if names.kind == "target" and field not in ("move", "face", "pan", "animate"):
            others = [name for name in offered if name not in (PLAYER, SELF)]
            offered = [SELF] if scope.has_self and field not in ("to", "") else others or offered
        elif names.kind == "target":
            offered = [SELF if scope.has_self else PLAYER]
        elif names.kind == "scene":
            offered = [name for name in offered if not scope.scene or name != scope.scene.model.id] or offered
        return offered[0] if offered else names.kind
    if get_origin(field_type.type) is Literal:
        return get_args(field_type.type)[0]
    if get_origin(field_type.type) is tuple:
        parts = get_args(field_type.type)
        return [] if Ellipsis in parts else tuple(initial_value(scope, FieldType.of(part)) for part in parts)
    if isinstance(field_type.type, type) and issubclass(field_type.type, Model):
        return new_model(scope, field_type.type)
    if field_type.type in (int, float):
        return field_type.type(min(max(1, field_type.minimum), field_type.maximum))
    return ("#ffffff" if field_type.is_colour else field or "name") if field_type.type is str else field_type.type()


def _free_state_name(scope: FieldScope, stem: str) -> str:
    brain = scope.nearest(Brain)
    return unique_name(stem, [state.name for state in brain.states] if brain else [], "_")
