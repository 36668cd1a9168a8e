"""Edits of a scene's entities and places. The two share one namespace, so a name picks out either."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.worlds.generated_scene import all_places, generate_scene, resolve_anchor
from doorsmith.worlds.seeds import world_of
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.naming import random_id, unique_name

Point = tuple[float, float]


def positions(scene: SceneSource) -> dict[str, Point]:
    """Of each hand-made entity and place, by name, as the file has them: an anchored entity's counts from its place."""
    return {entity.id: entity.pos for entity in scene.model.entities} | scene.model.places


def names_taken(project: ProjectSource, scene: SceneSource) -> set[str]:
    return {*positions(scene), *all_places(project, scene)}


def anchored(entity: Placement, anchor: str | None, places: Mapping[str, Point]) -> Placement:
    """The entity where it is now, following another place or none."""
    free = resolve_anchor(entity, places)
    if anchor is None:
        return free
    return free.changed(anchor=anchor, pos=_offset(free.pos, places.get(anchor, (0, 0))))


def add_entities(document: Document, scene: SceneSource, entities: Sequence[Placement], label: str) -> None:
    if entities:
        document.set_model(scene, scene.model.changed(entities=[*scene.model.entities, *entities]), label)


def place_archetype(document: Document, scene: SceneSource, archetype: str, points: Sequence[Point]) -> list[str]:
    """Returns the new entities' ids."""
    taken, entities = set(positions(scene)), []
    for point in points:
        entities.append(Placement(id=random_id(archetype, taken), archetype=archetype, pos=point))
        taken.add(entities[-1].id)
    add_entities(document, scene, entities, f"Place {archetype}")
    return [entity.id for entity in entities]


def set_entities(
    document: Document, scene: SceneSource, entities: Sequence[Placement], label: str, merge: Hashable = None
) -> None:
    """Replace the entities that have these ones' ids. One whose anchor alone changes stays where it is."""
    waiting = {entity.id: entity for entity in entities}

    def replaced(old: Placement) -> Placement:
        new = waiting.pop(old.id, old)
        if new.anchor == old.anchor or new.pos != old.pos:
            return new
        return anchored(new.changed(anchor=old.anchor), new.anchor, all_places(document.project, scene))

    model = scene.model.changed(entities=[replaced(entity) for entity in scene.model.entities])
    document.set_model(scene, model, label, merge)


def move(document: Document, scene: SceneSource, targets: Mapping[str, Point], merge: Hashable = None) -> None:
    """`targets` count as `positions` do."""
    model = scene.model
    with document.history.step("Move", merge):
        moved = [
            each.changed(pos=targets[each.id]) for each in model.entities if targets.get(each.id, each.pos) != each.pos
        ]
        if moved:
            set_entities(document, scene, moved, "Move")
        places = {name: targets.get(name, point) for name, point in model.places.items()}
        if places != model.places:
            document.set_model(scene, scene.model.changed(places=places), "Move")


def move_in_scene(
    document: Document,
    scene: SceneSource,
    targets: Mapping[str, Point],
    places: Mapping[str, Point],
    merge: Hashable = None,
) -> None:
    """`targets` count from the scene's top left, as do the `places` that anchors name."""
    stored = dict(targets)
    for entity in scene.model.entities:
        if entity.anchor and entity.anchor in places and entity.id in targets:
            stored[entity.id] = _offset(targets[entity.id], targets.get(entity.anchor, places[entity.anchor]))
    move(document, scene, stored, merge)


def without_places(model: SceneModel, gone: Collection[str], places: Mapping[str, Point]) -> SceneModel:
    """With no spawn or anchor that names these. Entities stay where `places` has put them."""
    if any(entity.anchor in gone for entity in model.entities):
        freed = [resolve_anchor(entity, places) if entity.anchor in gone else entity for entity in model.entities]
        model = model.changed(entities=freed)
    return model.without("spawn") if model.spawn in gone else model


def delete(document: Document, scene: SceneSource, names: Collection[str]) -> None:
    model, world = scene.model, world_of(scene.model, document.project.game.model)
    if any(entity.id in names for entity in model.entities):
        model = model.changed(entities=[entity for entity in model.entities if entity.id not in names])
    if any(name in names for name in model.places):
        model = model.changed(places={name: point for name, point in model.places.items() if name not in names})
        still_grown = {place.name for place in world.places} if world else set()
        model = without_places(model, (scene.model.places.keys() & names) - still_grown, scene.model.places)
    if model is not scene.model:
        document.set_model(scene, model, "Delete")


def add_place(document: Document, scene: SceneSource, point: Point, stem: str = "place") -> str:
    name = unique_name(stem, names_taken(document.project, scene), "_")
    document.set_model(scene, scene.model.changed(places=scene.model.places | {name: point}), "Add place")
    return name


def pin_place(document: Document, scene: SceneSource, name: str, point: Point) -> None:
    """Make a place by hand that stands in for the generated one of its name."""
    document.set_model(scene, scene.model.changed(places=scene.model.places | {name: point}), "Pin place")


def set_spawn(document: Document, scene: SceneSource, point: Point) -> str:
    """Move the scene's spawn here, making a place for it if it has none. Returns the place's name."""
    with document.history.step("Set the player's spawn"):
        name = generate_scene(document.project, scene).model.spawn
        if name is not None and name in scene.model.places:
            move(document, scene, {name: point})
        elif name is not None and name in all_places(document.project, scene):
            pin_place(document, scene, name, point)
        else:
            name = add_place(document, scene, point, "start")
            document.set_model(scene, scene.model.changed(spawn=name), "Set the player's spawn")
    return name


def with_components(entity: Placement, own: Components) -> Placement:
    return entity.changed(components=own) if own.model_fields_set else entity.without("components")


def with_field(own: Components, component: str, field: str, value: object) -> Components:
    """`own` with one field of one component set. Raises `ValidationError` for a value that does not fit."""
    stored: dict[str, Any] = own.stored()
    return Components.model_validate(stored | {component: (stored.get(component) or {}) | {field: value}})


def without_field(own: Components, component: str, field: str, inherited: Components) -> Components:
    """`own` with one field inherited again."""
    stored = own.stored()
    stored[component] = {name: value for name, value in (stored.get(component) or {}).items() if name != field}
    if not stored[component] and (component == "props" or getattr(inherited, component) is not None):
        del stored[component]
    return Components.model_validate(stored)


def _offset(point: Point, origin: Point) -> Point:
    return round(point[0] - origin[0], 4), round(point[1] - origin[1], 4)
