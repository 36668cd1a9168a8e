"""Where a list of actions has got to, as JSON data that still finds its place after the game has been edited.

A bookmark lists the identities of each list that it passes through, and is matched against them as it is next used.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from doorsmith.core.random_source import stable_hash
from doorsmith.model.components.brain import State
from doorsmith.model.components.entity import Placement
from doorsmith.model.identity.save_index import ListMember, Members, index_members
from doorsmith.model.identity.uids import rule_identity
from doorsmith.model.logic.flow import Actions, ActionStack, Frame, Routines, branches
from doorsmith.model.logic.rules import Rule
from doorsmith.model.schema.base import Identified, Model
from doorsmith.model.schema.references import reference_fields
from doorsmith.scenes.context import Actor, RunContext
from doorsmith.scenes.savegames.upgrade.progress import followed_step, matching
from doorsmith.scenes.state import Data

Owner = list[str]
"""["game"], ["scene", id], ["entity", scene, id] or ["archetype", name]."""
Hop = str | Data
"""A field or a name; or the `index` of a member among its list's `members`."""


def locate(context: RunContext, actions: Actions, me: Actor | None) -> Data | None:
    """The `owner` of a list and the `path` to it. None for one that is in no file, as a script may make."""
    for owner in _owners(context, me):
        if (path := _path_to(actions, _model_of(context, owner))) is not None:
            return {"owner": owner, "path": path}
    return None


def located(context: RunContext, source: Data) -> Actions | None:
    """The list that `locate` found. None if it is gone."""
    value: Any = _model_of(context, source["owner"])
    for hop in source["path"]:
        if isinstance(hop, str):
            is_field = isinstance(value, Model) and hop in reference_fields(type(value))
            value = getattr(value, hop) if is_field else value.get(hop) if isinstance(value, dict) else None
        elif isinstance(value, tuple):
            old, new = _members(hop["members"]), _index(value)
            index = hop["index"] if old == new else matching(old, new).get(hop["index"])
            value = value[index] if index is not None and index < len(value) else None
        else:
            return None
    return value if isinstance(value, tuple) and source["path"][-1:] == ["do"] else None


def stack_of(context: RunContext, cursor: Data, steps: Actions) -> tuple[ActionStack, bool]:
    """Where a timeline of these steps stands, or a list that is waiting; and whether that is the action it was on."""
    routines = context.build.game.routines
    frames = []
    lists: Sequence[Actions] = ()
    if "source" in cursor:
        lists = [located(context, cursor["source"]) or ()]
    else:
        frames.append(Frame(steps, cursor["step"], skip=tuple(cursor.get("skip", ()))))
        if cursor["step"] < len(steps):
            lists = branches(steps[cursor["step"]], routines)
    inner, is_same = _from_data(cursor.get("inside", ()), lists, routines)
    return ActionStack([*frames, *inner] or [Frame(())], routines), is_same


def to_data(frames: Sequence[Frame]) -> list[Data]:
    return [
        {"members": _stored(frame.actions), "step": frame.step, "branch": frame.branch, "skip": list(frame.skip)}
        for frame in frames
    ]


def _from_data(stored: Sequence[Data], lists: Sequence[Actions], routines: Routines) -> tuple[list[Frame], bool]:
    """The frames, of which the first is in one of `lists`, and whether they stand on the action that they did."""
    frames: list[Frame] = []
    for data in stored:
        old = _members(data["members"])
        indexes = list(map(index_members, lists))
        if not indexes:
            return frames, False
        branch = _likest(old, indexes, data["branch"])
        step, skip, is_same = data["step"], data["skip"], True
        if old != indexes[branch]:
            pairs = matching(old, indexes[branch])
            step, skip, is_same = followed_step(pairs, len(lists[branch]), step, skip)
            step = step if pairs else len(lists[branch])  # it has been replaced by another list
        frames.append(Frame(actions := lists[branch], step, branch, tuple(skip)))
        if not is_same or step >= len(actions):
            return frames, False
        lists = branches(actions[step], routines)
    return frames, True


def _likest(old: Members, indexes: Sequence[Members], branch: int) -> int:
    """The branch that it was in, which is another if the options of a random choice have been reordered."""

    def contents(members: Members) -> set[str]:
        return {member.identity.rpartition("-")[2] for member in members}

    return max(range(len(indexes)), key=lambda at: (len(contents(old) & contents(indexes[at])), at == branch))


def _owners(context: RunContext, me: Actor | None) -> Iterator[Owner]:
    """The likeliest first. An archetype shares lists with those that extend it, and an export may lack them."""
    if me and context.current:
        yield ["entity", context.current.id, me.id.partition("/")[0]]
    if me and me.archetype:
        yield ["archetype", me.archetype]
    yield ["game"]
    yield from (["scene", scene.id] for scene in (context.current, context.departed) if scene)
    yield from (["archetype", name] for name in sorted(context.build.archetypes))


def _model_of(context: RunContext, owner: Owner) -> Model | None:
    match owner:
        case ["game"]:
            return context.build.game
        case ["archetype", name]:
            return context.build.archetypes.get(name)
        case ["entity", scene, name] if context.current and context.current.id == scene:
            return next((each for each in context.current.model.entities if each.id == name), None)
        case ["scene", name]:
            live = next((each for each in (context.current, context.departed) if each and each.id == name), None)
            entry = context.build.entry(name)
            return live.model if live else entry.load().scene if entry else None
    return None


def _path_to(actions: Actions, value: object) -> list[Hop] | None:
    if value is actions:
        return []
    members: list[tuple[str | int, object]] = []
    if isinstance(value, Model):
        fields = (name for name, mark in reference_fields(type(value)).items() if not mark and name != "entities")
        members = [(name, getattr(value, name)) for name in fields if name in value.model_fields_set]
    elif isinstance(value, dict | tuple):
        members = list(value.items() if isinstance(value, dict) else enumerate(value))
    for key, member in members:
        if (rest := _path_to(actions, member)) is not None:
            return [{"index": key, "members": _stored(value)} if isinstance(value, tuple) else str(key), *rest]
    return None


def _index(members: Sequence[Any]) -> Members:
    if all(isinstance(each, Rule) for each in members):
        return tuple(ListMember(rule_identity(rule), rule.on, bool(rule.uid)) for rule in members)
    if all(isinstance(each, Identified) for each in members):
        return index_members(members)
    return tuple(map(_index_entry, members))


def _index_entry(member: Model) -> ListMember:
    if isinstance(member, State | Placement):
        return ListMember(member.uid or (member.name if isinstance(member, State) else member.id), "", True)
    return ListMember(f"{stable_hash(0, member.model_dump_json(exclude_defaults=True)):x}", "", False)


def _stored(members: Sequence[Any]) -> list[list[object]]:
    return [list(member) for member in _index(members)]


def _members(stored: Sequence[Sequence[Any]]) -> Members:
    return tuple(ListMember(*member) for member in stored)
