"""The latches, items and other entities that each entity of a scene names."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Components
from doorsmith.model.components.switches import own_latch
from doorsmith.model.entities.archetypes import ArchetypeCatalogue
from doorsmith.model.entities.hierarchy import resolve_hierarchy
from doorsmith.model.logic.actions import TravelAction
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.base import Model
from doorsmith.model.schema.references import find_references
from doorsmith.model.schema.script_fields import item_kind
from doorsmith_editor.analysis.index.script_index import ScriptIndex
from doorsmith_editor.analysis.lint.logic import try_parse

SCENE_RULE = "the scene's rules"
_KINDS = {"latch": "latch", "item": "item", "target": "target", "entity": "target"}


class Mention(NamedTuple):
    """One name in one field."""

    kind: str
    """A latch, an item or a target."""
    name: str
    field: str
    """Its path in the components, such as follow.latch or props.friend."""
    writes: bool = False


def mentions_by_entity(
    model: SceneModel, places: Collection[str], catalogue: ArchetypeCatalogue, scripts: ScriptIndex
) -> dict[str, list[Mention]]:
    """Children's are their root's. A rule of the scene counts as part of each entity that its condition names."""
    names = {entity.id for entity in model.entities}
    targets = {each.archetype: each.id for each in reversed(model.entities) if each.archetype}
    targets |= {name: name for name in (*names, *places)}
    shared: dict[str | None, list[Mention]] = {}
    found: dict[str, list[Mention]] = {}
    for entity in model.entities:
        is_plain = not entity.components.model_fields_set
        if not is_plain or (mentions := shared.get(entity.archetype)) is None:
            members = resolve_hierarchy(entity, catalogue.resolved)
            mentions = [
                mention._replace(field=f"children.{mention.field}") if member is not members[0] else mention
                for member in members
                for mention in _of_entity(model.id, member.id, member.components, scripts)
            ]
            mentions = _resolved(mentions, targets)
            if is_plain and not any(each.components.switch or each.components.plate for each in members):
                shared[entity.archetype] = mentions
        if mentions:
            found[entity.id] = mentions
    for rule in model.rules:
        mentions = _resolved([each._replace(field=SCENE_RULE) for each in _of_model(model.id, rule)], targets)
        where = try_parse(rule.where or "")
        subjects = {name for kind, name in (where.mentions if where else ()) if kind == "entity" and name in names}
        for name in subjects:
            found[name] = [*found.get(name, ()), *(each for each in mentions if each.name not in subjects)]
    return found


def reference_fields(components: Components) -> dict[str, bool]:
    """The custom fields that hold entities, each with whether it is a list."""
    return {
        name: each.type == "list" for name, each in (components.fields or {}).items() if each.member_type == "entity"
    }


def handle_fields(components: Components, scripts: ScriptIndex) -> dict[tuple[int, str], bool]:
    """The scripts' fields that hold entities, by the script's index and the name, each with whether it is a list."""
    outlines = (scripts.find(each.class_) for each in components.scripts or ())
    return {
        (index, name): field.kind != "Handle"
        for index, outline in enumerate(outlines)
        for name, field in (outline.fields if outline else {}).items()
        if "Handle" in (field.kind, item_kind(field.kind))
    }


def _of_entity(scene_id: str, entity_id: str, components: Components, scripts: ScriptIndex) -> Iterator[Mention]:
    for field, part in (("switch", components.switch), ("plate", components.plate)):
        if part and not part.latch:
            yield Mention("latch", own_latch(scene_id, entity_id, part), f"{field}.latch", writes=True)
    yield from _of_model(scene_id, components)
    values = {f"props.{name}": components.all_props().get(name) for name in reference_fields(components)}
    for index, name in handle_fields(components, scripts):
        values[f"scripts[{index}].props.{name}"] = (components.scripts or ())[index].props.get(name)
    for field, value in values.items():
        yield from (
            Mention("target", each, field)
            for each in (value if isinstance(value, list) else [value])
            if isinstance(each, str)
        )


def _of_model(scene_id: str, model: Model) -> Iterator[Mention]:
    for mark, name, field, holder in find_references(model, skip=("children",)):
        arrives_in = (
            holder.to if isinstance(holder, Door) else holder.travel if isinstance(holder, TravelAction) else scene_id
        )
        if mark.kind == "expression" and (expression := try_parse(name)):
            yield from (Mention(_KINDS[kind], each, field) for kind, each in expression.mentions if kind in _KINDS)
        elif mark.kind in _KINDS and (mark.kind != "target" or arrives_in == scene_id):
            yield Mention(_KINDS[mark.kind], name, field, mark.writes)


def _resolved(mentions: list[Mention], targets: Mapping[str, str]) -> list[Mention]:
    """With each target as the name of an entity or a place. Those that are neither, such as the player, are dropped."""
    found = (
        each._replace(name=targets.get(each.name) or targets.get(each.name.partition("/")[0], ""))
        if each.kind == "target"
        else each
        for each in mentions
    )
    return list(dict.fromkeys(each for each in found if each.name and _is_worth_showing(each)))


def _is_worth_showing(mention: Mention) -> bool:
    """An item counts only as a key. A price, or a line of dialogue, would join its owner to every coin."""
    return mention.kind != "item" or mention.writes or mention.field.endswith((".needs", "door.when", "follow.when"))
