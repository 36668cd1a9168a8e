"""Edits that might remove a trap, the smallest first."""

import math
from collections.abc import Collection, Iterator, Mapping

from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.schema.references import find_references
from doorsmith.physics.box import Box, Point
from doorsmith_editor.project.document.naming import slug, unique_name
from doorsmith_editor.solver.mends.edits import AddEntity, Edit, MoveEntity, ResetScene, SetFields
from doorsmith_editor.solver.model.arrivals import arrival_at
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.titles import mentions, with_article
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.report.verdict import Trap

HandMade = Mapping[str, Collection[str]]
"""By scene, the ids of the entities that its file lists. Generated ones and children cannot be edited alone."""
Idea = tuple[str, Edit]
_FURTHEST = 5
_STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1))


def ideas_for(world: SolverWorld, hand_made: HandMade, trap: Trap) -> Iterator[Idea]:
    origin = world.scenes[trap.origin]
    fatal = origin.entities.get(trap.entity or "")
    if fatal and fatal.id in hand_made.get(origin.id, ()):
        yield from _at_the_fatal_step(world, trap, fatal)
    if fatal and fatal.parts.door and trap.scene != trap.origin:
        yield from _beyond_the_door(world, hand_made, trap, fatal)
    if origin.model.revisit != "reset" and not (fatal and fatal.parts.door):
        yield f"Let {origin.model.title} reset when the player comes back", ResetScene(origin.id)


def _at_the_fatal_step(world: SolverWorld, trap: Trap, fatal: SolverEntity) -> Iterator[Idea]:
    def setting(component: str, **fields: object) -> SetFields:
        return SetFields(fatal.scene, fatal.id, component, fields)

    title = f"{fatal.title} in {world.title(fatal.scene)}"
    for component in ("door", "chest") if trap.spent else ():
        if (part := getattr(fatal.parts, component)) and part.consumes:
            key = with_article(world.item_title(part.needs))
            yield f"Let {title} open without using up {key}", setting(component, consumes=False)
    if fatal.parts.switch and fatal.parts.switch.stays:
        yield f"Let {title} be switched back", setting("switch", stays=False)
    if fatal.parts.plate and fatal.parts.plate.stays:
        yield f"Let {title} rise again", setting("plate", stays=False)


def _beyond_the_door(world: SolverWorld, hand_made: HandMade, trap: Trap, fatal: SolverEntity) -> Iterator[Idea]:
    scene = world.scenes[trap.scene]
    door = fatal.parts.door
    assert door is not None
    title = f"{fatal.title} in {world.title(fatal.scene)}"
    target = scene.model.places.get(door.at or "") or next(iter(scene.named(door.at or "")), None)
    points = arrival_at(world, scene, target or scene.spawn_point, lambda _: False).points
    spot = _free_spot(scene, points[0]) if points else None
    for item in trap.lacking if spot else ():
        sources = [each for each in world.entities() if _gives(each, item)]
        if spot and len(sources) == 1 and _can_move(world, hand_made, source := sources[0], scene):
            text = f"Move {source.title} from {world.title(source.scene)} to {scene.model.title}"
            yield text, MoveEntity(source.scene, source.id, scene.id, spot)
    doors = [each for each in scene.entities.values() if each.parts.door and each.id in hand_made.get(scene.id, ())]
    back = next((each for each in doors if each.parts.door and each.parts.door.to == fatal.scene), None)
    if back and back.parts.door and (back.parts.door.needs or back.parts.door.when):
        locks = [name for name in ("needs", "when") if getattr(back.parts.door, name)]
        yield f"Unlock {back.title} in {scene.model.title}", SetFields(scene.id, back.id, "door", dict.fromkeys(locks))
    elif isinstance(target, SolverEntity) and target in doors and target.parts.door and not target.parts.door.to:
        yield f"Make {title} two-way", SetFields(scene.id, target.id, "door", {"to": fatal.scene, "at": fatal.id})
    elif spot and back is None and (placement := _door_back(world, scene, fatal, spot, points[0])):
        yield f"Make {title} two-way", AddEntity(scene.id, placement)
    if trap.lacking and not door.needs and fatal.id in hand_made.get(fatal.scene, ()):
        text = f"Keep {title} shut until the player has {with_article(world.item_title(trap.lacking[0]))}"
        yield text, SetFields(fatal.scene, fatal.id, "door", {"needs": trap.lacking[0], "consumes": False})


def _gives(entity: SolverEntity, item: str) -> bool:
    return any(part and part.item == item for part in (entity.parts.pickup, entity.parts.chest))


def _can_move(world: SolverWorld, hand_made: HandMade, entity: SolverEntity, to: SolverScene) -> bool:
    """Whether nothing names it, since a name means only what is in its scene."""
    if entity.id not in hand_made.get(entity.scene, ()) or entity.scene == to.id or _names_in(to) & {entity.id}:
        return False
    found = (each for model in (world.game, world.scenes[entity.scene].model) for each in find_references(model))
    return not any(
        each.name == entity.id if each.mark.kind in ("target", "entity") else _asks_about(each.name, entity)
        for each in found
    )


def _asks_about(text: str, entity: SolverEntity) -> bool:
    return mentions(text.replace(f"has({entity.id!r})", ""), entity.id)


def _names_in(scene: SolverScene) -> set[str]:
    return {*scene.entities, *scene.model.places}


def _door_back(
    world: SolverWorld, scene: SolverScene, fatal: SolverEntity, spot: Point, arrival: Point
) -> Placement | None:
    """It looks like the door that leads here, unless that is a stretch of the scene's edge."""
    archetype = "door" if fatal.edge or fatal.archetype is None else fatal.archetype
    if (inherited := world.build.archetypes.get(archetype)) is None:
        return None
    undone = {name: None for name in ("needs", "when", "lock") if inherited.door and getattr(inherited.door, name)}
    door = Door.model_validate({"to": fatal.scene, "at": fatal.id, "on": "use", **undone})
    name = unique_name(slug(f"to {world.title(fatal.scene)}"), _names_in(scene), "_")
    across, down = arrival[0] - spot[0], arrival[1] - spot[1]
    sideways = "east" if across > 0 else "west"
    facing = sideways if abs(across) >= abs(down) else "south" if down > 0 else "north"
    fields = {"id": name, "archetype": archetype, "pos": spot, "facing": facing, "components": Components(door=door)}
    return Placement.model_validate(fields)


def _free_spot(scene: SolverScene, near: Point) -> Point | None:
    """The middle of an empty cell, a short walk away. In a side view it has a floor."""
    height, width = scene.walls.shape
    boxes = [each.box for each in scene.entities.values() if each.has_home and not each.is_trigger]
    cells = [(int(near[0]), int(near[1]))]
    while scene.is_side_view and cells[0][1] + 1 < height and not scene.walls[cells[0][1] + 1, cells[0][0] % width]:
        cells[0] = cells[0][0], cells[0][1] + 1
    for x, y in cells:
        spot = x + 0.5, y + 0.5
        is_apart = math.dist((x, y), cells[0]) >= 2
        if is_apart and not any(each.overlaps(Box(*spot, 0.5, 0.5)) for each in boxes):
            return spot
        for dx, dy in _STEPS[: 2 if scene.is_side_view else 4]:
            cell = column, row = x + dx, y + dy
            is_open = 0 <= column < width and 0 <= row < height and not scene.walls[row, column]
            has_floor = is_open and (not scene.is_side_view or (row + 1 < height and scene.walls[row + 1, column]))
            if has_floor and cell not in cells and math.dist(cell, cells[0]) <= _FURTHEST:
                cells.append(cell)
    return None
