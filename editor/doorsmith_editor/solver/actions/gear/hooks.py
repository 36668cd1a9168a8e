"""Shots that pull the player across, and shots that fetch pickups."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from doorsmith.mechanics.combat.contact_damage import CONTACT
from doorsmith.model.components.tags import has_tag
from doorsmith.physics.box import Box, Point, cell_centre
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.physics.surfaces import is_pit
from doorsmith_editor.solver.actions import interactions
from doorsmith_editor.solver.actions.gear import lanes
from doorsmith_editor.solver.actions.gear.using import require_held, title_of, use_once
from doorsmith_editor.solver.actions.player_actions import PlayerAction, with_mobility
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.shapes import geometry_of
from doorsmith_editor.solver.model.weapons import Weapon
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.lattice import Reach

_FETCH_REACH = 0.25
"""More than a shot's reach for pickups on its way back."""


def pulls_by(world: SolverWorld, scene: SolverScene, weapon: Weapon) -> Iterator[PlayerAction]:
    projectile = weapon.shot.projectile
    for post in scene.entities.values() if projectile and projectile.hooks else ():
        if projectile and has_tag(post.parts.tags, projectile.hooks):
            if lanes.has_lanes(scene, weapon, post):
                yield from _pulls_to(world, scene, weapon, post)
            else:
                text = f"the solver has no model of being pulled to {post.title}"
                run = partial(_pull, weapon, post, scene.assume(text, post, Chance.UNMODELLED), [])
                yield PlayerAction("hook", scene.id, run, None, post)


def fetches_by(world: SolverWorld, scene: SolverScene, weapon: Weapon) -> Iterator[PlayerAction]:
    projectile = weapon.shot.projectile
    if not (weapon.attack and projectile and projectile.returns and projectile.fetches):
        return
    for pickup in (each for each in scene.entities.values() if each.parts.pickup and not each.is_solid):
        name = pickup.tour_name
        steps = (f"apply {weapon.item} to {name}", *[f"use {name}"] * ("use" in pickup.triggers))
        likely = scene.assume(f"{title_of(world, weapon)} may fetch {pickup.title}", pickup)
        unlikely = partial(_fetch, weapon, pickup, likely._replace(chance=Chance.UNLIKELY))
        if has_lanes := lanes.has_lanes(scene, weapon, pickup):
            for spot in lanes.spots(world, scene, weapon, pickup):
                yield lanes.from_spot("fetch", spot, pickup, partial(_fetch, weapon, pickup, likely), *steps)
        if has_lanes and projectile.hooks:
            stretches = lanes.stretches(world, scene, weapon, replace(pickup, box=pickup.box.grown(_FETCH_REACH)))
            yield from (lanes.from_stretch("fetch", each, pickup, unlikely, *steps) for each in stretches)
        else:  # on its way back it flies over walls, after a player who is free to walk on
            reach = Reach(weapon.attack.range + 2)
            yield from with_mobility(world, scene, PlayerAction("fetch", scene.id, unlikely, steps, pickup, reach))


def _pulls_to(world: SolverWorld, scene: SolverScene, weapon: Weapon, post: SolverEntity) -> Iterator[PlayerAction]:
    step = f"hook {post.tour_name}"
    for spot in lanes.spots(world, scene, weapon, post):
        end = _beside(world, scene, post, spot.way, 0)
        path = _swept(world.body, spot.point, end)
        if _can_stand(world, scene, end):
            tight = scene.assume(f"the player may be held up on the way to {post.title}", post)
            doubt = None if _is_wide_enough(world, scene, post, spot, path) else tight
            yield lanes.from_spot("hook", spot, post, partial(_pull, weapon, post, doubt, [end]), step)
    astray = scene.assume(f"a hook may pull the player towards {post.title} from elsewhere", post, Chance.UNLIKELY)
    aside = max(post.box[2:]) + (max(weapon.shot.body.size) / 2 if weapon.shot.body else 0) + CONTACT
    short_of_it = list(lanes.spots(world, scene, weapon, post))
    for stretch in lanes.stretches(world, scene, weapon, post):
        ends = [_beside(world, scene, post, stretch.way, offset) for offset in (0, -aside, aside)]
        ends += (spot.point for spot in short_of_it if spot.way == stretch.way and _is_within(spot, stretch, post))
        if ends := [end for end in dict.fromkeys(ends) if _can_stand(world, scene, end)]:
            yield lanes.from_stretch("hook", stretch, post, partial(_pull, weapon, post, astray, ends), step)


def _is_within(spot: lanes.Spot, stretch: lanes.Stretch, post: SolverEntity) -> bool:
    """Whether a pull from the stretch can pass it, and may end there if something is in the way."""
    return bool(spot.between) and post.box.distance(Box(*spot.point, 0, 0)) < post.box.distance(stretch.box)


def _pull(
    weapon: Weapon, post: SolverEntity, doubt: Assumption | None, ends: list[Point], game: RuleInterpreter
) -> None:
    require(game.is_active(post))
    use_once(weapon, game)
    game.assume(doubt)
    game.emit("hooked", post)
    if ends:
        game.place_player(ends[game.memory.choose([None] * len(ends))])


def _fetch(weapon: Weapon, pickup: SolverEntity, doubt: Assumption, game: RuleInterpreter) -> None:
    require(game.is_active(pickup))
    if doubt.chance is Chance.LIKELY:
        use_once(weapon, game)
    else:
        require_held(weapon, game)
    game.assume(doubt)
    (interactions.use if "use" in pickup.triggers else interactions.touch_and_leave)(pickup, game)


def _beside(world: SolverWorld, scene: SolverScene, post: SolverEntity, way: Point, aside: float) -> Point:
    x = post.box.x + way[0] * (post.box.half_width + world.body.half_width) + way[1] * aside
    y = post.box.y + way[1] * (post.box.half_height + world.body.half_height) + way[0] * aside
    return cell_centre((x, y)) if scene.model.movement == "grid" else (x, y)


def _can_stand(world: SolverWorld, scene: SolverScene, point: Point) -> bool:
    is_free = CollisionMap(scene.walls, []).fits(world.body.at(point))
    return is_free and not is_pit(geometry_of(world.build, scene), *point)


def _swept(body: Box, start: Point, end: Point) -> Box:
    (x, width), (y, height) = (((a + b) / 2, abs(a - b) / 2) for a, b in zip(start, end, strict=True))
    return Box(x, y, width + body.half_width, height + body.half_height)


def _is_wide_enough(world: SolverWorld, scene: SolverScene, post: SolverEntity, spot: lanes.Spot, path: Box) -> bool:
    """The player is wider than the hook."""
    solids = (each for each in scene.entities.values() if world.can_block(each) and not each.roams)
    boxes = [each.box for each in solids if each is not post and each not in spot.between]
    has_shapes = geometry_of(world.build, scene).has_shapes
    return world.can_block(post) and not has_shapes and CollisionMap(scene.walls, boxes).fits(path)
