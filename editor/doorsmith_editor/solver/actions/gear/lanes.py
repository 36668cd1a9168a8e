"""The straight lines along which a shot can come at a thing that stands still, in a scene from above or on a grid."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from doorsmith.mechanics.combat.contact_damage import CONTACT
from doorsmith.model.components.tags import has_tag
from doorsmith.model.schema.base import DIRECTIONS
from doorsmith.physics.box import Box, Point
from doorsmith_editor.solver.actions.player_actions import Effect, PlayerAction
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.shapes import geometry_of
from doorsmith_editor.solver.model.weapons import Weapon
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.lattice import Reach

_SHORT_OF_THE_RANGE = 1.1
"""The bot shoots from no further than a tile within it."""
_ASIDE = 0.05


class Spot(NamedTuple):
    """Where a player can stand and surely hit it, from beyond something that bars a walk."""

    point: Point
    way: Point
    """From the thing towards them."""
    between: tuple[SolverEntity, ...]
    """What would take the shot, while it is there."""
    weapon: Weapon


class Stretch(NamedTuple):
    """A box that a player who hits it may be in."""

    box: Box
    way: Point
    between: tuple[SolverEntity, ...]
    """What stops every such shot, while it is solid."""


def has_lanes(scene: SolverScene, weapon: Weapon, target: SolverEntity) -> bool:
    is_straight = weapon.attack and weapon.attack.shoots and weapon.attack.shots == 1
    return bool(is_straight and target.parts.body) and not (scene.is_side_view or target.is_mobile)


def from_spot(kind: str, spot: Spot, target: SolverEntity, run: Effect, *steps: str) -> PlayerAction:
    def if_clear(game: RuleInterpreter) -> None:
        require(
            not any(
                game.is_solid(each) or (_takes_shots(spot.weapon, each) and game.is_active(each))
                for each in spot.between
            )
        )
        run(game)

    steps = ("goto {:g},{:g}".format(*spot.point), *steps)
    return PlayerAction(kind, target.scene, if_clear, steps, target, point=spot.point)


def from_stretch(kind: str, stretch: Stretch, target: SolverEntity, run: Effect, *steps: str) -> PlayerAction:
    def if_clear(game: RuleInterpreter) -> None:
        require(not any(map(game.blocks, stretch.between)))
        run(game)

    return PlayerAction(kind, target.scene, if_clear, steps, replace(target, box=stretch.box), Reach(0))


def spots(world: SolverWorld, scene: SolverScene, weapon: Weapon, target: SolverEntity) -> Iterator[Spot]:
    """The first cell beyond each obstacle."""
    assert weapon.attack
    geometry = geometry_of(world.build, scene)
    others = [each for each in scene.entities.values() if each is not target and each.parts.body and not each.roams]
    for way in DIRECTIONS.values():
        is_barred = False
        between: dict[SolverEntity, None] = {}
        for point in _cells_along(target.box, way, weapon.attack.range - _SHORT_OF_THE_RANGE):
            size = _half_size(weapon) + _ASIDE
            passage = Box(*point, *(0.5 if step else size for step in way)).grown(-0.001)
            me = world.body.at(point)
            met = [
                each
                for each in others
                if each.box.overlaps(passage) and (_is_ever_solid(each) or _takes_shots(weapon, each))
            ]
            if _walls_in(scene, passage, any_=True) or geometry.pieces(*_bounds(passage)):
                break
            between |= dict.fromkeys(met)
            surfaces = (part.feature.surface for part in geometry.parts(*_bounds(me)))
            is_taken = any(each.box.overlaps(me) for each in others) or _walls_in(scene, me, any_=True)
            if is_taken or any(each and (each.pit or each.damage) for each in surfaces):
                is_barred = True
            elif is_barred:
                is_barred = False
                yield Spot(point, way, tuple(between), weapon)


def stretches(world: SolverWorld, scene: SolverScene, weapon: Weapon, target: SolverEntity) -> Iterator[Stretch]:
    """They end where walls lie across all of the lane."""
    assert weapon.attack
    hit = target.box.grown(_half_size(weapon) + CONTACT)
    body = weapon.shot.body
    meets_walls = body and (body.mask is None or "walls" in body.mask)
    sealed = hit.grown(-min(body.size) / 2) if body and meets_walls else hit
    solids = (each for each in scene.entities.values() if each is not target and _is_ever_solid(each))
    shields = [each for each in solids if not (each.is_mobile or each.parts.health)]
    for way in DIRECTIONS.values():
        along = int(way[1] != 0)
        across = 1 - along
        sign = way[along]
        end = hit[2 + along] + weapon.attack.range + 1
        for point in _cells_along(hit, way, weapon.attack.range + 1):
            if _walls_in(scene, Box(*point, *(0.1 if step else sealed[2 + across] for step in way)), any_=False):
                end = abs(point[along] - hit[along]) - 0.5
                break
        covering = {
            each: distance
            for each in shields
            if abs(each.box[across] - hit[across]) + target.box[2 + across] <= each.box[2 + across]
            if hit[2 + along] < (distance := (each.box[along] - hit[along]) * sign) < end
        }
        in_order = sorted(covering, key=covering.__getitem__)
        limits = [0, *(covering[each] for each in in_order), end]
        for at in range(len(in_order) + 1):
            # The player's centre is in the lane, so their box reaches this far into it.
            halves = [(limits[at + 1] - limits[at]) / 2, hit[2 + across]]
            halves = [max(half - world.body[2 + axis], 0) for half, axis in zip(halves, (along, across), strict=True)]
            middle = (limits[at] + limits[at + 1]) / 2
            box = Box(hit.x + way[0] * middle, hit.y + way[1] * middle, halves[along], halves[across])
            yield Stretch(box, way, tuple(in_order[:at]))


def _cells_along(box: Box, way: Point, length: float) -> Iterator[Point]:
    """On the line through its middle, the centre of each cell that lies wholly beyond it."""
    along = int(way[1] != 0)
    edge = box[along] + way[along] * box[2 + along]
    first = math.ceil(edge - 1e-9) + 0.5 if way[along] > 0 else math.floor(edge + 1e-9) - 0.5
    for step in range(math.ceil(length)):
        if abs((at := first + step * way[along]) - edge) <= length:
            yield (box.x, at) if along else (at, box.y)


def _walls_in(scene: SolverScene, box: Box, any_: bool) -> bool:
    """Whether any, or else all, of the cells that it reaches into are walls, or outside."""
    height, width = scene.bank.blocked.shape
    columns, rows = box.cells()
    walls = (not (0 <= x < width and 0 <= y < height) or scene.bank.blocked[y, x] for x in columns for y in rows)
    return any(walls) if any_ else all(walls)


def _bounds(box: Box) -> tuple[float, float, float, float]:
    return box.x - box.half_width, box.y - box.half_height, box.x + box.half_width, box.y + box.half_height


def _half_size(weapon: Weapon) -> float:
    return max(weapon.shot.body.size) / 2 if weapon.shot.body else 0


def _is_ever_solid(entity: SolverEntity) -> bool:
    return entity.is_solid or bool(entity.parts.body and entity.parts.follow)


def _takes_shots(weapon: Weapon, entity: SolverEntity) -> bool:
    parts, projectile = entity.parts, weapon.shot.projectile
    is_caught = projectile and ((projectile.fetches and parts.pickup) or has_tag(parts.tags, projectile.hooks))
    return bool(parts.health or parts.harvest or is_caught) or "strike" in entity.triggers
