"""One-line summaries of models, for the headers of cards."""

from collections.abc import Callable
from typing import Any

from doorsmith.model.logic.actions import ACTIONS, IfAction, Outcome, RandomAction, TilesAction, TravelAction, key_of
from doorsmith.model.logic.interpolation import format_value
from doorsmith.model.schema.base import Model
from doorsmith.model.schema.references import reference_fields
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.ui.forms import wording
from doorsmith_editor.ui.forms.conditions.subjects import in_words
from doorsmith_editor.ui.forms.names.choices import ROLES
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.forms.names.shown import shown_name

_MAX_DEFAULT_PARTS = 3
_NO_ITEM = "Nothing yet"
_TEMPLATES = {
    "SpawnAction": "Spawn {spawn}| at {at}",
    "DestroyAction": "Destroy {destroy}",
    "TravelAction": "Travel to {travel}|, at {at}",
    "GiveAction": "Give {count} × {give}",
    "TakeAction": "Take {count} × {take}",
    "EquipAction": "Equip {equip}| to {slot}",
    "Slot": "Used with {action}|, changed with {next}",
    "Upgrade": "Raises {raises}| of {of}| by {by}",
    "LatchAction": "Set {latch} to {to}",
    "SetAction": "Set {set} to {to}",
    "ActivateAction": "Switch {activate} to {to}",
    "SayAction": "Say| “{say}”|, as {speaker}",
    "SoundAction": "Play {sound}",
    "TimelineAction": "Start the timeline {timeline}",
    "TimerAction": "Set the timer {timer} to {seconds} s",
    "EmitAction": "Send the event {emit}",
    "HurtAction": "Hurt {hurt} by {amount}|, with {kind}",
    "HealAction": "Heal {heal}| by {amount}",
    "AttackAction": "Make {attack} attack {towards}",
    "RestartAction": "Restart the scene",
    "SaveAction": "Save in slot {save}",
    "WinAction": "Win the game",
    "ScreenAction": "Show the {screen} screen",
    "IfAction": "If {if_}|: {then}|  ·  else {else_}",
    "RandomAction": "At random|: {random}",
    "Outcome": "{weight}|: {do}",
    "CallAction": "Call {call}",
    "Routine": "{do}",
    "MusicAction": "{music}",
    "AnimateAction": "Play the clip {clip} of {animate}",
    "FlashAction": "Flash {flash} for {seconds} s",
    "ShakeAction": "Shake the view by {shake} for {seconds} s",
    "TilesAction": "{walls} {tiles}| from {at}",
    "WaitStep": "Wait {wait} s",
    "MoveStep": "Move {move} to {to}",
    "FaceStep": "Turn {face} to the {to}",
    "PanStep": "Pan to {pan} in {seconds} s",
    "Rule": "When {on}|, if {where}|  →  {do}",
    "Page": "[{label}]  |{speaker}: |“{text}”|  if {when}|  ·  {choices}|  →  {goto}|  ·  {end}",
    "Choice": "“{text}”|  if {when}|  →  {goto}|  ·  {do}|  ·  {end}",
    "State": "{name}|  ·  {acts}|  ·  at {at_health} health|  →  {changes}",
    "Change": "To {to}| after {after} s| if {when}|, {stopped}",
    "Passage": "From {start} to {end}|  ·  needs {needs}|  if {when}",
    "Fight": "Beating {enemy}|  ·  needs {needs}|  if {when}",
    "Article": "{title}|{item}| × {count}|  ·  {price}|  ·  {stock} in stock",
    "Offer": "{item}| × {count}|  ·  {price}",
    "Drop": "{count} × {archetype}",
    "Track": "{file}| if {when}",
    "Readout": "{kind}| “{text}”| of {value}|, {corner}",
    "Timeline": "{steps}",
    "Item": "{title}",
    "InputAction": "{keys}",
    "Latch": "{note}",
    "Variable": "{value}|  ·  {note}",
}
"""By class name. Bars split a template into parts, and a part is left out if a field in it is empty."""
_FIELD_TEXTS: dict[str, Callable[[Any], object]] = {
    "MusicAction.music": lambda action: (
        "Go back to the usual music"
        if action.usual
        else f"Change the music to {(action.music or 'silence').rpartition('/')[2]}"
    ),
    "TilesAction.walls": lambda action: " and ".join(_tile_changes(action)).capitalize() or "Change nothing",
    "TilesAction.tiles": lambda action: "in {2} × {3} cells at {0}, {1}".format(*action.tiles),
    "Page.choices": lambda page: page.choices and counted(len(page.choices), "choice"),
    "Article.item": lambda article: None if article.title else article.item or _NO_ITEM,
    "Article.count": lambda article: article.count if article.count > 1 else None,
    "Offer.item": lambda offer: offer.item or _NO_ITEM,
    "Offer.count": lambda offer: offer.count if offer.count > 1 else None,
    "Page.end": lambda page: "ends" if page.end else None,
    "Choice.end": lambda choice: "ends" if choice.end else None,
    "State.acts": lambda state: None if state.acts == state.name else state.acts,
    "State.changes": lambda state: ", ".join(dict.fromkeys(change.to for change in state.changes)),
    "Change.stopped": lambda change: "once stopped" if change.stopped else None,
    "State.at_health": lambda state: state.at_health and f"{state.at_health:.0%}",
    "Change.after": lambda change: change.after or None,
    "Track.file": lambda track: (track.file or "Silence").rpartition("/")[2],
    "SoundAction.sound": lambda action: action.sound.rpartition("/")[2],
    "Readout.kind": lambda readout: readout.kind.capitalize(),
    "Readout.value": lambda readout: None if readout.kind == "text" else readout.value,
    "InputAction.keys": lambda action: ", ".join([*action.keys, *(f"pad {each}" for each in action.buttons)]),
    "Timeline.steps": lambda timeline: counted(len(timeline.steps), "step"),
}


def summary(scope: FieldScope, model: Model) -> str:
    """A model in one line, from its template if it has one, or else from the first fields that are set."""
    kind = type(model)
    texts = {name: _as_text(scope, model, name) for name in kind.model_fields}
    if kind.__name__ not in _TEMPLATES:
        return _default_summary(model, texts)
    parts = _TEMPLATES[kind.__name__].split("|")
    empty = [f"{{{name}}}" for name, text in texts.items() if not text]
    return "".join(part.format_map(texts) for part in parts if not any(mark in part for mark in empty))


def step_key(model: Model) -> str | None:
    """The key of an action or a timeline step, such as "give". None for any other model."""
    return key if ACTIONS.get(key := key_of(type(model))) is type(model) else None


def _default_summary(model: Model, texts: dict[str, str]) -> str:
    """A step begins with its title and names its other fields, as in "Shake 3  ·  seconds: 2"."""
    given = {name: text for name, text in texts.items() if name in model.model_fields_set and text}
    if (key := step_key(model)) is None:
        return "  ·  ".join([*given.values()][:_MAX_DEFAULT_PARTS])
    verb = wording.title(key)
    head = verb if getattr(model, key) is True else f"{verb} {texts[key]}".strip()
    rest = [f"{wording.title(name).lower()}: {text}" for name, text in given.items() if name not in ("uid", key)]
    return "  ·  ".join([head, *rest][:_MAX_DEFAULT_PARTS])


def _as_text(scope: FieldScope, model: Model, field: str) -> str:
    special = _FIELD_TEXTS.get(f"{type(model).__name__}.{field}")
    value = special(model) if special else getattr(model, field)
    if isinstance(model, Outcome) and field == "weight":
        return _chance(scope, model)
    if isinstance(model, RandomAction) and field == "random":
        inside = scope.within(lambda: model)
        return "  or  ".join(summary(inside, each) for each in model.random)
    if isinstance(model, IfAction) and field == "if_":
        return in_words(scope, model.if_) or "true"
    if field in ("when", "where") and isinstance(value, str):
        return in_words(scope, value)
    if isinstance(value, tuple):
        return "; ".join(summary(scope, each) if isinstance(each, Model) else format_value(each) for each in value)
    if isinstance(model, TravelAction) and field == "at":
        scope = FieldScope(scope.session, scope.session.project_index.by_id.get(model.travel))
    if isinstance(value, str) and value not in ROLES and (mark := reference_fields(type(model)).get(field)):
        return shown_name(scope, mark.kind, value)
    if isinstance(value, Model | dict):
        return ""
    return ROLES[value].lower() if isinstance(value, str) and value in ROLES else format_value(value)


def _chance(scope: FieldScope, outcome: Outcome) -> str:
    siblings = parent.random if isinstance(parent := scope.parent, RandomAction) else ()
    return f"{outcome.weight / max(sum(each.weight for each in siblings), outcome.weight):.0%}"


def _tile_changes(action: TilesAction) -> list[str]:
    walls = [] if action.walls == "unchanged" else [f"{action.walls} walls"]
    return [*walls, *(["paint tiles" if action.tileset else "erase tiles"] if action.layer else [])]
