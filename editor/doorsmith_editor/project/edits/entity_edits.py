"""Edits of a scene's entities and places. The two share one namespace, so a name picks out either."""

from collections.abc import Collection, Hashable, Mapping, Sequence

from doorsmith.model.components.entity import Placement
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.worlds.generated_scene import all_places, generate_scene, resolve_anchor
from doorsmith.worlds.seeds import world_of
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.naming import random_id, unique_name
from doorsmith_editor.project.document.overrides import with_components, with_values
from doorsmith_editor.project.edits.door_art import turned_with_facing

Point = tuple[float, float]


def positions(scene: SceneSource) -> dict[str, Point]:
    """The stored position of each hand-made entity and place, by name.

    An anchored entity's is relative to its place.
    """
    return {entity.id: entity.pos for entity in scene.model.entities} | scene.model.places


def names_taken(project: ProjectSource, scene: SceneSource) -> set[str]:
    """The names of the scene's entities and places, including generated places."""
    return {*positions(scene), *all_places(project, scene)}


def anchored(entity: Placement, anchor: str | None, places: Mapping[str, Point]) -> Placement:
    """The entity with another anchor, or none, at the same position in the scene."""
    free = resolve_anchor(entity, places)
    if anchor is None:
        return free
    return free.changed(anchor=anchor, pos=_offset(free.pos, places.get(anchor, (0, 0))))


def add_entities(document: Document, scene: SceneSource, entities: Sequence[Placement], label: str) -> None:
    if entities:
        document.set_model(scene, scene.model.changed(entities=[*scene.model.entities, *entities]), label)


def place_archetype(document: Document, scene: SceneSource, archetype: str, points: Sequence[Point]) -> list[str]:
    """Add an instance at each point, and return their ids."""
    taken = set(positions(scene))
    entities = []
    for point in points:
        entities.append(Placement(id=random_id(archetype, taken), archetype=archetype, pos=point))
        taken.add(entities[-1].id)
    add_entities(document, scene, entities, f"Place {archetype}")
    return [entity.id for entity in entities]


def set_entities(
    document: Document, scene: SceneSource, entities: Sequence[Placement], label: str, merge: Hashable = None
) -> None:
    """Replace entities by id. One whose only change is its anchor stays in place. A door's art follows its facing."""
    from_the_side = scene.model.movement == "platformer"
    replacements = {entity.id: entity for entity in entities}

    def replaced(old: Placement) -> Placement:
        if (new := replacements.pop(old.id, old)) is old:
            return old
        new = turned_with_facing(document.project, old, new, from_the_side)
        if new.anchor == old.anchor or new.pos != old.pos:
            return new
        return anchored(new.changed(anchor=old.anchor), new.anchor, all_places(document.project, scene))

    model = scene.model.changed(entities=[replaced(entity) for entity in scene.model.entities])
    document.set_model(scene, model, label, merge)


def set_component_fields(
    document: Document, scene: SceneSource, name: str, component: str, values: Mapping[str, object], label: str
) -> None:
    """Set fields of an entity's component, which is added if it has none. Raises `EditError`."""
    if (entity := scene.entity(name)) is None:
        raise EditError(f"“{name}” is generated, spawned or part of another entity. Change it where it is defined.")
    own = with_values(entity.components, document.project.catalogue().inherited(entity.archetype), component, values)
    if own.stored() != entity.components.stored():
        set_entities(document, scene, [with_components(entity, own)], label)


def move(document: Document, scene: SceneSource, targets: Mapping[str, Point], merge: Hashable = None) -> None:
    """Move entities and places. `targets` are stored positions, as `positions` returns them."""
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
    """Move entities and places to absolute positions. `places` has the absolute positions of the anchors."""
    stored = dict(targets)
    for entity in scene.model.entities:
        if entity.anchor and entity.anchor in places and entity.id in targets:
            stored[entity.id] = _offset(targets[entity.id], targets.get(entity.anchor, places[entity.anchor]))
    move(document, scene, stored, merge)


def without_places(model: SceneModel, removed: Collection[str], places: Mapping[str, Point]) -> SceneModel:
    """The scene with no spawn or anchor that names a removed place. Anchored entities keep their positions."""
    if any(entity.anchor in removed for entity in model.entities):
        freed = [resolve_anchor(entity, places) if entity.anchor in removed else entity for entity in model.entities]
        model = model.changed(entities=freed)
    return model.without("spawn") if model.spawn in removed else model


def delete(document: Document, scene: SceneSource, names: Collection[str]) -> None:
    model = scene.model
    world = world_of(scene.model, document.project.game.model)
    if any(entity.id in names for entity in model.entities):
        model = model.changed(entities=[entity for entity in model.entities if entity.id not in names])
    if any(name in names for name in model.places):
        model = model.changed(places={name: point for name, point in model.places.items() if name not in names})
        generated = {place.name for place in world.places} if world else set()
        model = without_places(model, (scene.model.places.keys() & names) - generated, scene.model.places)
    if model is not scene.model:
        document.set_model(scene, model, "Delete")


def add_place(document: Document, scene: SceneSource, point: Point, stem: str = "place") -> str:
    name = unique_name(stem, names_taken(document.project, scene), "_")
    document.set_model(scene, scene.model.changed(places=scene.model.places | {name: point}), "Add place")
    return name


def pin_place(document: Document, scene: SceneSource, name: str, point: Point) -> None:
    """Add a hand-made place that overrides the generated one of the same name."""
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


def _offset(point: Point, origin: Point) -> Point:
    return round(point[0] - origin[0], 4), round(point[1] - origin[1], 4)
