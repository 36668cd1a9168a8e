"""Reading a scene's entities for what they do to a player who runs and jumps."""

import math
from collections.abc import Callable, Sequence
from weakref import WeakKeyDictionary

from doorsmith.banks.build import Bank
from doorsmith.mechanics.combat.contact_damage import CONTACT
from doorsmith.mechanics.combat.health import KNOCKBACK_HOP
from doorsmith.mechanics.doors.edges import LEAST_RISE
from doorsmith.mechanics.surfaces.dangers import SURFACE_KNOCKBACK
from doorsmith.model.components.movement import Body, Walker
from doorsmith.navigation.forecast import Platform
from doorsmith.navigation.routes import Pause
from doorsmith.physics.paths import timetable_of
from doorsmith.physics.platformer import NO_ABILITIES
from doorsmith.scenes.entities.spawner import PLAYER_BODY
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.shapes import geometry_of
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.regions import MOST_POINTS
from doorsmith_editor.solver.reachability.side_view.level import Knockback, Level, LevelSpec, Mark
from doorsmith_editor.solver.reachability.side_view.scene_map import SceneMap

ComesAndGoes = Callable[[SolverEntity], bool]
_maps: WeakKeyDictionary[Bank, SceneMap] = WeakKeyDictionary()


def scene_map(
    world: SolverWorld, scene: SolverScene, marks: Sequence[Mark], comes_and_goes: ComesAndGoes, pause: Pause
) -> SceneMap | None:
    """None if the scene is too large. A bank that has not changed keeps its map, and so its proofs."""
    spec = _spec_of(world, scene, marks, comes_and_goes)
    if (known := _maps.get(scene.bank)) and known.level.spec == spec:
        return known
    if (level := _level(world, scene, spec)) is None:
        return None
    _maps[scene.bank] = made = SceneMap(level, pause)
    return made


def level_of(
    world: SolverWorld, scene: SolverScene, marks: Sequence[Mark], comes_and_goes: ComesAndGoes
) -> Level | None:
    """None if the scene is too large."""
    return _level(world, scene, _spec_of(world, scene, marks, comes_and_goes))


def always_hurts(world: SolverWorld, entity: SolverEntity, comes_and_goes: ComesAndGoes) -> bool:
    return world.can_hurt_player(entity) and _is_always_there(entity, comes_and_goes) and not entity.is_mobile


def rise_on_arrival(world: SolverWorld, scene: SolverScene) -> float:
    """One who comes in by an edge keeps their upward speed, whatever gave it, and rises at least a tile."""
    walker = world.player.walker or Walker()
    abilities = world.player.abilities or NO_ABILITIES
    beside = {
        each.scene for each in world.entities() if (door := each.parts.door) and door.edge and door.to == scene.id
    }
    springs = (each.parts.spring for name in beside for each in world.scenes[name].entities.values())
    heights = (each.height for each in (abilities.air_jump, abilities.wall_jump, *springs) if each)
    stroke = max(abilities.swim.speed if abilities.swim else 0, KNOCKBACK_HOP) ** 2 / (2 * walker.gravity)
    return max(walker.jump, LEAST_RISE, stroke, *heights)


def _level(world: SolverWorld, scene: SolverScene, spec: LevelSpec) -> Level | None:
    platforms, ladders = scene.bank.tilemap.footholds(world.build.tilesets)
    level = Level(spec, scene.bank.blocked, platforms, ladders, geometry_of(world.build, scene))
    if level.lattice.size > MOST_POINTS:
        return None
    level.clear()
    return level


def _spec_of(world: SolverWorld, scene: SolverScene, marks: Sequence[Mark], comes_and_goes: ComesAndGoes) -> LevelSpec:
    everyone = list(scene.entities.values())
    fixed = (each for each in everyone if world.can_block(each) and not each.roams)
    lifts = [each for each in everyone if _is_a_lift(world, each)]
    return LevelSpec(
        world.body,
        world.player.walker or Walker(),
        world.player.abilities or NO_ABILITIES,
        tuple(each.box for each in fixed if _is_always_there(each, comes_and_goes)),
        tuple(marks),
        tuple(_platform(world, each, comes_and_goes) for each in lifts if not _strays(each)),
        tuple(each.box.grown(CONTACT) for each in everyone if always_hurts(world, each, comes_and_goes)),
        world.player.health is not None,
        _knockback(world, scene),
        _creature_top(world, scene, lifts),
    )


def _is_always_there(entity: SolverEntity, comes_and_goes: ComesAndGoes) -> bool:
    return entity.active and not (entity.spawned or comes_and_goes(entity))


def is_platform(world: SolverWorld, entity: SolverEntity) -> bool:
    """Whether the map of its scene follows it."""
    return world.scenes[entity.scene].is_side_view and _is_a_lift(world, entity) and not _strays(entity)


def _is_a_lift(world: SolverWorld, entity: SolverEntity) -> bool:
    parts = entity.parts
    return bool(
        parts.spring or _is_one_way(world, entity) or ((parts.mover or parts.crumble) and world.can_block(entity))
    )


def _is_one_way(world: SolverWorld, entity: SolverEntity) -> bool:
    body = entity.parts.body
    mine = world.player.body or PLAYER_BODY
    if body is None or not body.one_way or body.trigger or not (body.solid or entity.parts.follow):
        return False
    return mine.solid and (mine.mask is None or body.layer in mine.mask)


def _strays(entity: SolverEntity) -> bool:
    """Whether it can be anywhere but on its own path."""
    parts = entity.parts
    is_carried = bool(entity.parent and entity.parent.is_mobile)
    is_loose = entity.walks or entity.displaceable or parts.pushable or (parts.body or Body()).falls
    return bool(is_carried or is_loose or (entity.spawned and (entity.roams or not entity.has_home)))


def _platform(world: SolverWorld, entity: SolverEntity, comes_and_goes: ComesAndGoes) -> Platform:
    parts = entity.parts
    path, mover, crumble = parts.path, parts.mover, parts.crumble
    timetable = timetable_of(path, mover) if path and mover and path.points else None
    is_sure = _is_always_there(entity, comes_and_goes) and not (crumble and crumble.back_after is None)
    if timetable and path and mover:
        comes_back = mover.runs != "while ridden" or mover.returns
        is_sure &= mover.when is None and path.ends != "stop" and comes_back
    extent = timetable.line.swept(entity.box) if timetable else entity.box
    solid, one_way, hurts = world.can_block(entity), _is_one_way(world, entity), world.can_hurt_player(entity)
    return Platform(entity.box, extent, solid, one_way, hurts, timetable, is_sure, crumble, parts.spring)


def _knockback(world: SolverWorld, scene: SolverScene) -> Knockback | None:
    if (health := world.player.health) is None:
        return None
    distances = [each.parts.harm.knockback for each in scene.entities.values() if each.parts.harm]
    distances += (each.parts.attack.knockback for each in scene.entities.values() if each.parts.attack)
    surfaces = (each.surface for each in geometry_of(world.build, scene).kinds)
    distances += (SURFACE_KNOCKBACK for each in surfaces if each and each.damage and not each.pit)
    distance = max(distances, default=0) * health.recoil
    return Knockback(distance, health.safe_for) if distance else None


def _creature_top(world: SolverWorld, scene: SolverScene, lifts: Sequence[SolverEntity]) -> float | None:
    """One that only walks and falls gets no higher than it began, but for being hit, and for lying on another."""
    if any(map(_strays, lifts)):
        return -math.inf
    loose = [each for each in scene.entities.values() if each.is_mobile and world.can_block(each) and each not in lifts]
    if not loose:
        return None
    if lifts or not geometry_of(world.build, scene).is_plain or not all(map(_stays_down, loose)):
        return -math.inf
    hop = KNOCKBACK_HOP**2 / (2 * (world.player.walker or Walker()).gravity)
    feet = min(each.box.y + each.box.half_height - hop * (world.hits_to_kill(each) or 0) for each in loose)
    return feet - sum(2 * each.box.half_height for each in loose)


def _stays_down(entity: SolverEntity) -> bool:
    brain = entity.parts.brain
    leaps = brain and (brain.jump or brain.climbs or any(state.acts in ("hop", "crawl") for state in brain.states))
    is_moved = entity.displaceable and (entity.heals or not entity.parts.health)
    return (entity.parts.body or Body()).falls and not (leaps or is_moved or entity.spawned or entity.parent)
