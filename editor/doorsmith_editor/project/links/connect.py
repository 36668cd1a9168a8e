"""Connecting two scenes with a two-way pair of doors, placed where the player can reach them."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.components.movement import Body
from doorsmith.model.entities.archetypes import ArchetypeCatalogue
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.geometry import Geometry
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.base import DIRECTIONS, FACINGS, Facing
from doorsmith.physics.box import Box
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.worlds.generated_scene import generate_scene
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.naming import random_id
from doorsmith_editor.project.edits.door_art import archetype_for_doors, picture_box, suited_to_wall
from doorsmith_editor.project.edits.entity_edits import add_entities, positions
from doorsmith_editor.project.edits.library_edits import add_archetype
from doorsmith_editor.project.links.world_map import opposite

Cell = tuple[int, int]
_MAX_STEPS = 24
_MOST_OVERHANG = 0.3
_NEIGHBOURS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))


def connect(document: Document, a: SceneSource, b: SceneSource, heading: Facing = "east") -> tuple[str, str]:
    """Put a door in each scene that comes out at the other, and return their ids. Raises `EditError`.

    `heading` is the way from `a` to `b`; each door goes on the side of its scene that is towards the other.
    """
    if a is b:
        raise EditError("A pair of doors needs two different scenes.")
    ids = random_id(f"to {b.model.title}", positions(a)), random_id(f"to {a.model.title}", positions(b))
    with document.history.step("Connect scenes"):
        archetype = door_archetype(document)
        for scene, other, side, (own_id, other_id) in ((a, b, heading, ids), (b, a, opposite(heading), ids[::-1])):
            link = Components(door=Door(to=other.model.id, at=other_id))
            place_door(document, scene, Placement(id=own_id, archetype=archetype, pos=(0, 0), components=link), side)
    return ids


def place_door(document: Document, scene: SceneSource, door: Placement, side: Facing) -> None:
    """Add a door on ground that can be walked to, towards one side of the scene. Raises `EditError`."""
    (x, y), facing = _DoorPlacer(document, scene, door).best_spot(side)
    door = door.without("anchor").changed(pos=(x + 0.5, y + 0.5), facing=facing)
    door = suited_to_wall(document.project, door, from_the_side=scene.model.movement == "platformer")
    add_entities(document, scene, [door], "Add door")


def door_archetype(document: Document) -> str:
    """The archetype for new doors. It is added if the project has none."""
    found = archetype_for_doors(document.project.catalogue())
    return found or add_archetype(document, "door", Components(body=Body(size=(1, 1)), door=Door())).model.id


class _DoorPlacer:
    """Finds a spot for a new door on the ground that the player can walk to from the spawn."""

    def __init__(self, document: Document, scene: SceneSource, door: Placement) -> None:
        from doorsmith.scenes.entities.spawner import PLAYER_BODY

        project = document.project
        generated = generate_scene(document.project, scene)
        model = generated.model
        catalogue = project.catalogue()
        self._title = model.title
        self._player = _box((0, 0), catalogue.inherited(project.game.model.player).body or PLAYER_BODY)
        self._door = _box((0, 0), catalogue.components(door).body or Body())
        from_the_side = model.movement == "platformer"
        self._pictures = {each: picture_box(project, door.changed(facing=each), from_the_side) for each in FACINGS}
        self._blocked = generated.tilemap.blocked(project.tilesets_by_id())
        solids, reserved = self._occupants(model, catalogue)
        geometry = Geometry(generated.tilemap, project.tilesets_by_id(), model.without("open_bottom"))
        self._ground = CollisionMap(self._blocked, np.array(solids), geometry=geometry)
        self._unreserved = CollisionMap(self._blocked, np.array(solids + reserved), geometry=geometry)
        spawn = model.places.get(model.spawn or "", (self._ground.width / 2, self._ground.height / 2))
        start = self._ground.nearest_free(self._player.at(spawn)) or spawn
        self._from_the_side = from_the_side
        if self._from_the_side:
            start = start[0], start[1] + self._ground.sweep(self._player.at(start), self._ground.height, 1)
        self._start = (int(start[0]), int(start[1]))
        self._steps = self._flood_from_spawn()

    def best_spot(self, side: Facing) -> tuple[Cell, Facing]:
        dx, dy = DIRECTIONS[side]
        enclosed = bool(self._blocked.any())

        def rank(spot: tuple[Cell, Facing]) -> tuple[bool, int, int]:
            (x, y), facing = spot
            back_x, back_y = DIRECTIONS[opposite(facing)]
            across, down = x - self._start[0], y - self._start[1]
            ahead = across * dx + down * dy
            aside = abs(across * dy + down * dx)
            turned = facing != opposite(side)
            # With no walls at all, as in a map just imported, only the ground near the spawn is known to be ground.
            if enclosed and self._ground.in_wall(Box(x + back_x + 0.5, y + back_y + 0.5, 0, 0)):
                return False, turned, 2 * aside - ahead
            return True, turned, 2 * aside + abs(ahead - 2)

        spots = sorted(((cell, facing) for cell in self._steps for facing in FACINGS), key=rank)
        if self._from_the_side:
            spots.sort(key=lambda spot: not self._stands_on_the_floor(*spot))
        found = next((spot for spot in spots if self._can_place(*spot)), None)
        if found is None:
            raise EditError(f"{self._title} has no free ground for a door near its spawn.")
        return found

    def _stands_on_the_floor(self, cell: Cell, facing: Facing) -> bool:
        """With floor in front of it too."""
        dx, dy = DIRECTIONS[facing]
        return not dy and all(self._ground.floor_at(cell[0] + 0.5 + each, cell[1] + 1) for each in (0, dx))

    def _can_place(self, cell: Cell, facing: Facing) -> bool:
        door = self._door.at((cell[0] + 0.5, cell[1] + 0.5))
        dx, dy = DIRECTIONS[facing]
        exit_box, _ = next(self._ground.exits(self._player, door, facing))
        return (
            (cell[0] + dx, cell[1] + dy) in self._steps
            and self._unreserved.fits(door)
            and self._ground.fits(exit_box)
            and not self._blocks_passage(cell)
            and not self._overhangs(cell, facing)
        )

    def _overhangs(self, cell: Cell, facing: Facing) -> bool:
        """Whether its picture would reach past the edge of the scene."""
        x, y, half_width, half_height = self._pictures[facing].shifted(cell[0] + 0.5, cell[1] + 0.5)
        beyond = (
            half_width - x,
            half_height - y,
            x + half_width - self._ground.width,
            y + half_height - self._ground.height,
        )
        return max(beyond) > _MOST_OVERHANG

    def _blocks_passage(self, cell: Cell) -> bool:
        """Whether the free cells around this one are joined only through it."""
        free = [self._walkable(cell[0] + dx, cell[1] + dy) for dx, dy in _NEIGHBOURS]
        sides = sum(free[::2])
        joins = sum(free[index] and free[index + 1] and free[(index + 2) % 8] for index in range(0, 8, 2))
        return sides - joins > 1

    def _walkable(self, x: int, y: int) -> bool:
        half_width, half_height = (min(half, 0.5) for half in self._player[2:])
        return self._ground.fits(Box(x + 0.5, y + 0.5, half_width, half_height))

    def _flood_from_spawn(self) -> dict[Cell, int]:
        steps = {self._start: 0}
        queue = deque([self._start])
        while queue:
            x, y = here = queue.popleft()
            for cell in ((x + dx, y + dy) for dx, dy in DIRECTIONS.values()):
                if cell not in steps and steps[here] < _MAX_STEPS and self._walkable(*cell):
                    steps[cell] = steps[here] + 1
                    queue.append(cell)
        return steps

    def _occupants(self, model: SceneModel, catalogue: ArchetypeCatalogue) -> tuple[list[Box], list[Box]]:
        """The solid boxes, and the boxes that a door must not cover: places, small entities and other doors' exits."""
        from doorsmith.scenes.entities.spawner import PLAYER_BODY

        solids = []
        reserved = [self._player.at(point) for point in model.places.values()]
        for entity in model.entities:
            components = catalogue.components(entity)
            box = _box(entity.pos, components.body or PLAYER_BODY)
            if (components.body and components.body.solid) or (components.door and components.door.on == "touch"):
                solids.append(box)
            elif max(box[2:]) <= 1:
                reserved.append(box)
            if components.door:
                reserved += _exit_boxes(box, self._player)
        return solids, reserved


def _exit_boxes(door: Box, player: Box) -> Iterator[Box]:
    for dx, dy in DIRECTIONS.values():
        yield player.at((door.x + dx * (door.half_width + 0.5), door.y + dy * (door.half_height + 0.5)))


def _box(point: tuple[float, float], body: Body) -> Box:
    return Box(*point, body.size[0] / 2, body.size[1] / 2)
