"""The ways in which one entity can be linked to another, or to a place, and cutting such links."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from doorsmith.model.components.entity import Components
from doorsmith.model.components.switches import own_latch
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.overrides import with_components, with_field
from doorsmith_editor.project.edits.entity_edits import set_component_fields, set_entities
from doorsmith_editor.project.links.conditions import with_latch, without_latch
from doorsmith_editor.project.links.door_edits import EntityAt, lock_doors

_PURSUITS = ("chase", "flee", "hop", "charge")
_DOORWAY = 1.25
"""In tiles. A gate this near to a door stands in front of it."""
_STATE_FIELD = re.compile(r"brain\.states\[(\d+)]\.(route|target)")
_PROP_FIELD = re.compile(r"(?:scripts\[(\d+)]\.)?props\.(.+)", re.DOTALL)


class LinkOption(NamedTuple):
    """One link that can be made. Call `make` inside an undo step."""

    title: str
    make: Callable[[], object]


def has_links_to_make(components: Components) -> bool:
    """Whether one of its components can start a link. Fields that hold entities can too."""
    parts = (components.switch, components.plate, components.follow, components.door, components.brain)
    return any(parts) or _item_given(components) is not None


def link_options(document: Document, start: EntityAt, end: EntityAt, fields: Mapping[str, bool]) -> list[LinkOption]:
    """The likeliest first. `fields` are the start's props that hold entities, and whether each is a list."""
    if start == end:
        return []
    options = [*_by_switch(document, start, end), *_by_item(document, start, end), *_by_door(document, start, end)]
    options = options or [*_by_switch(document, end, start), *_by_item(document, end, start)]
    if start.scene is end.scene:
        for field, is_list in fields.items():
            name = field.partition("props.")[2]
            title = f"Add it to {name}" if is_list else f"Set {name} to it"
            options.append(LinkOption(title, partial(_refer, document, start, field, is_list, end.id)))
        options += _by_brain(document, start, end)
    return options or list(_by_presence(document, start, end))


def cut_link(document: Document, holder: EntityAt, field: str, name: str) -> None:
    """Take a name out of a field, given by its path. Call it inside an undo step. Raises `EditError`."""
    parts = _components(document, holder)
    component, _, own_field = field.partition(".")
    if field in ("follow.latch", "door.at", "chest.needs"):
        _set(document, holder, component, **{own_field: None})
    elif field == "door.needs":
        lock_doors(document, [holder], None, False)
    elif field in ("follow.when", "door.when"):
        _set(document, holder, component, when=without_latch(getattr(parts, component).when, name))
    elif _PROP_FIELD.fullmatch(field):
        value = _prop(parts, field)
        _set_prop(
            document, holder, field, [each for each in value if each != name] if isinstance(value, list) else None
        )
    elif (found := _STATE_FIELD.match(field)) and parts.brain:
        states = list(parts.brain.states)
        state = states[index := int(found[1])]
        route = [each for each in state.route if each != name]
        states[index] = state.changed(route=route) if found[2] == "route" and route else state.without(found[2])
        _set(document, holder, "brain", states=[each.stored() for each in states])
    else:
        raise EditError(
            f"This link is made by {field.partition('[')[0].partition('.')[0]}. Double-click the line to edit it there."
        )


def _by_switch(document: Document, switch: EntityAt, other: EntityAt) -> Iterator[LinkOption]:
    if (latch := _latch_of(document, switch)) is None:
        return
    parts = _components(document, other)

    def need_too(entity: EntityAt, component: str) -> None:
        condition = getattr(_components(document, entity), component).when
        _set(document, entity, component, when=with_latch(condition, latch))

    def follow_and_lock(door: EntityAt) -> None:
        _set(document, other, "follow", latch=latch)
        need_too(door, "door")

    if (follow := parts.follow) and follow.latch not in (None, latch):
        yield LinkOption("Follow this switch instead", partial(_set, document, other, "follow", latch=latch))
        yield LinkOption("Need this switch as well", partial(need_too, other, "follow"))
    elif follow:
        if follow.solid == "while off" and (door := _door_behind(document, other)):
            yield LinkOption("Follow this switch, and lock the door behind it too", partial(follow_and_lock, door))
        yield LinkOption("Follow this switch", partial(_set, document, other, "follow", latch=latch))
    elif parts.door:
        yield LinkOption("Open only while the switch is on", partial(need_too, other, "door"))


def _door_behind(document: Document, gate: EntityAt) -> EntityAt | None:
    """A door that the gate stands in front of. Unless walls flank it, a player can reach it round the gate."""
    entity = gate.scene.entity(gate.id)
    assert entity is not None
    near = (each for each in gate.scene.model.entities if math.dist(each.pos, entity.pos) <= _DOORWAY)
    others = (EntityAt(gate.scene, each.id) for each in near if each.id != gate.id)
    return next((each for each in others if _components(document, each).door), None)


def _by_presence(document: Document, switch: EntityAt, other: EntityAt) -> Iterator[LinkOption]:
    if (latch := _latch_of(document, switch)) and other.scene.entity(other.id):
        for title, present in (("Appear", "while on"), ("Vanish", "while off")):
            make = partial(
                _set, document, other, "follow", latch=latch, present=present, solid="as its body", clip=None
            )
            yield LinkOption(f"{title} while the switch is on", make)


def _by_item(document: Document, giver: EntityAt, other: EntityAt) -> Iterator[LinkOption]:
    if (item := _item_given(_components(document, giver))) is None:
        return
    parts = _components(document, other)
    title = f"Lock it with {document.project.game.model.item_title(item)}"
    if parts.door or parts.chest:
        yield LinkOption(title, partial(_set, document, other, "door" if parts.door else "chest", needs=item))


def _by_door(document: Document, start: EntityAt, end: EntityAt) -> Iterator[LinkOption]:
    def lead(*ways: tuple[EntityAt, EntityAt]) -> None:
        for door, arrival in ways:
            _set(document, door, "door", to=arrival.scene.model.id, at=arrival.id)

    door, far = _components(document, start).door, _components(document, end)
    if not door or door.edge:
        return
    if far.door and not far.door.edge:
        yield LinkOption("Lead to each other", partial(lead, (start, end), (end, start)))
    if far.door or end.scene.entity(end.id) is None:
        yield LinkOption("Lead there, one way", partial(lead, (start, end)))


def _by_brain(document: Document, start: EntityAt, end: EntityAt) -> Iterator[LinkOption]:
    if (brain := _components(document, start).brain) is None:
        return

    def change(index: int, **fields: Any) -> None:
        states = [each.changed(**fields) if at == index else each for at, each in enumerate(brain.states)]
        _set(document, start, "brain", states=[each.stored() for each in states])

    is_place = end.scene.entity(end.id) is None
    patrols = any(state.acts == "patrol" for state in brain.states)
    for index, state in enumerate(brain.states):
        if is_place and (state.acts == "patrol" or (index == 0 and not patrols)):
            yield LinkOption("Patrol by it", partial(change, index, acts="patrol", route=[*state.route, end.id]))
        elif not is_place and state.acts in _PURSUITS:
            yield LinkOption(f"Make it the target of “{state.name}”", partial(change, index, target=end.id))


def _refer(document: Document, holder: EntityAt, field: str, is_list: bool, name: str) -> None:
    before = _prop(_components(document, holder), field)
    _set_prop(document, holder, field, [*(before if isinstance(before, list) else ()), name] if is_list else name)


def _prop(components: Components, field: str) -> object:
    script, name = _split(field)
    return (components.all_props() if script is None else (components.scripts or ())[script].props).get(name)


def _set_prop(document: Document, holder: EntityAt, field: str, value: object) -> None:
    script, name = _split(field)
    entity = holder.scene.entity(holder.id)
    assert entity is not None
    if script is None:
        own = with_field(entity.components, "props", name, value)
    else:
        scripts = list(_components(document, holder).scripts or ())
        scripts[script] = scripts[script].changed(props={**scripts[script].props, name: value})
        own = entity.components.changed(scripts=scripts)
    set_entities(document, holder.scene, [with_components(entity, own)], "Link")


def _split(field: str) -> tuple[int | None, str]:
    found = _PROP_FIELD.fullmatch(field)
    assert found is not None
    return int(found[1]) if found[1] else None, found[2]


def _set(document: Document, entity: EntityAt, component: str, /, **values: object) -> None:
    set_component_fields(document, *entity, component, values, "Link")


def _components(document: Document, named: EntityAt) -> Components:
    """A place has none."""
    entity = named.scene.entity(named.id)
    return document.project.catalogue().components(entity) if entity else Components()


def _latch_of(document: Document, switch: EntityAt) -> str | None:
    parts = _components(document, switch)
    part = parts.switch or parts.plate
    return own_latch(switch.scene.model.id, switch.id, part) if part else None


def _item_given(components: Components) -> str | None:
    giver = components.pickup or components.chest
    return giver.item if giver else None
