"""Edits of a scene's entities and places. The two share one namespace, so a name picks out either."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Any

from doorsmith.model.actions import TravelAction
from doorsmith.model.components import Components, Placement
from doorsmith.model.rules import Rule
from doorsmith.model.sources import SceneSource
from doorsmith_editor.project.document import Document, EditError
from doorsmith_editor.project.naming import fresh_id, numbered

Point = tuple[float, float]


def positions(scene: SceneSource) -> dict[str, Point]:
    """Of each entity and place, by name."""
    return {entity.id: entity.pos for entity in scene.model.entities} | scene.model.places


def add_entities(document: Document, scene: SceneSource, entities: Sequence[Placement], label: str) -> None:
    if entities:
        document.set_model(scene, scene.model.changed(entities=[*scene.model.entities, *entities]), label)


def place_archetype(document: Document, scene: SceneSource, archetype: str, points: Sequence[Point]) -> list[str]:
    """Returns the new entities' ids."""
    taken, entities = set(positions(scene)), []
    for point in points:
        entities.append(Placement(id=fresh_id(archetype, taken), archetype=archetype, pos=point))
        taken.add(entities[-1].id)
    add_entities(document, scene, entities, f"Place {archetype}")
    return [entity.id for entity in entities]


def set_entities(
    document: Document, scene: SceneSource, entities: Sequence[Placement], label: str, merge: Hashable = None
) -> None:
    """Replace the entities that have these ones' ids."""
    waiting = {entity.id: entity for entity in entities}
    model = scene.model.changed(entities=[waiting.pop(entity.id, entity) for entity in scene.model.entities])
    document.set_model(scene, model, label, merge)


def move(document: Document, scene: SceneSource, targets: Mapping[str, Point], merge: Hashable = None) -> None:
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


def delete(document: Document, scene: SceneSource, names: Collection[str]) -> None:
    model = scene.model
    if any(entity.id in names for entity in model.entities):
        model = model.changed(entities=[entity for entity in model.entities if entity.id not in names])
    if any(name in names for name in model.places):
        model = model.changed(places={name: point for name, point in model.places.items() if name not in names})
    if model is not scene.model:
        document.set_model(scene, model.without("spawn") if model.spawn in names else model, "Delete")


def add_place(document: Document, scene: SceneSource, point: Point, stem: str = "place") -> str:
    name = numbered(stem, positions(scene), "_")
    document.set_model(scene, scene.model.changed(places=scene.model.places | {name: point}), "Add place")
    return name


def set_spawn(document: Document, scene: SceneSource, point: Point) -> str:
    """Move the scene's spawn here, making a place for it if it has none. Returns the place's name."""
    with document.history.step("Set the player's spawn"):
        name = scene.model.spawn
        if name is not None and name in scene.model.places:
            move(document, scene, {name: point})
        else:
            name = add_place(document, scene, point, "start")
            document.set_model(scene, scene.model.changed(spawn=name), "Set the player's spawn")
    return name


def rename(document: Document, scene: SceneSource, old: str, new: str) -> None:
    """Rename a place or an entity, and point the doors and actions that arrive there at the new name."""
    if new == old:
        return
    if new in positions(scene):
        raise EditError(f"{scene.model.title} already has a place or an entity named “{new}”.")
    model = scene.model
    if entity := scene.entity(old):
        model = model.changed(entities=[each.changed(id=new) if each is entity else each for each in model.entities])
    else:
        model = model.changed(places={new if name == old else name: point for name, point in model.places.items()})
        model = model.changed(spawn=new) if model.spawn == old else model
    with document.history.step("Rename"):
        document.set_model(scene, model, "Rename")
        if old not in positions(scene):
            _retarget(document, scene, old, new)


def with_field(own: Components, component: str, field: str, value: object) -> Components:
    """`own` with one field of one component set. Raises `ValidationError` for a value that does not fit."""
    stored: dict[str, Any] = own.stored()
    return Components.model_validate(stored | {component: (stored.get(component) or {}) | {field: value}})


def without_field(own: Components, component: str, field: str, inherited: Components) -> Components:
    """`own` with one field inherited again."""
    stored = own.stored()
    stored[component] = {name: value for name, value in (stored.get(component) or {}).items() if name != field}
    if not stored[component] and getattr(inherited, component) is not None:
        del stored[component]
    return Components.model_validate(stored)


def _retarget(document: Document, target: SceneSource, old: str, new: str) -> None:
    project, catalogue = document.project, document.project.catalogue()

    def retargeted(rules: tuple[Rule, ...], here: bool) -> tuple[Rule, ...]:
        def arrives(action: Any) -> bool:
            return bool(
                getattr(action, "at", None) == old
                and (action.travel == target.model.id if isinstance(action, TravelAction) else here)
            )

        return tuple(
            rule.changed(do=[action.changed(at=new) if arrives(action) else action for action in rule.do])
            if any(map(arrives, rule.do))
            else rule
            for rule in rules
        )

    for scene in project.scenes.values():
        doors = [
            entity.changed(components=with_field(entity.components, "door", "at", new))
            for entity in scene.model.entities
            if (door := catalogue.components(entity).door) and (door.to, door.at) == (target.model.id, old)
        ]
        if doors:
            set_entities(document, scene, doors, "Rename")
        if (rules := retargeted(scene.model.rules, scene is target)) != scene.model.rules:
            document.set_model(scene, scene.model.changed(rules=rules), "Rename")
    # A game-wide spawn can mean any scene, so it follows only if no other scene still has the old name.
    only_here = not any(old in positions(scene) for scene in project.scenes.values())
    if (rules := retargeted(project.game.model.rules, only_here)) != project.game.model.rules:
        document.set_model(project.game, project.game.model.changed(rules=rules), "Rename")
