"""What bounds the player's speed and health."""

import math
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from doorsmith.core.loop import TICK
from doorsmith.mechanics.base.live import ticks_in
from doorsmith.mechanics.combat.health import KNOCKBACK_TICKS
from doorsmith.mechanics.surfaces.dangers import SURFACE_KNOCKBACK
from doorsmith.model.components.tags import has_tag, tag_in
from doorsmith.model.logic.actions import HealAction, HurtAction
from doorsmith.model.schema.base import PLAYER, SELF
from doorsmith.model.schema.references import find_references
from doorsmith_editor.solver.model.entities import SolverScene
from doorsmith_editor.solver.model.ground import walking_speed
from doorsmith_editor.solver.model.shapes import geometry_of
from doorsmith_editor.solver.model.world import SolverWorld

WOUNDS = ("variable", "player:wounds")
"""No less than the health that the player lacks. It only decides which crossings of a hazard are proven."""
ASTRAY = ("latch", "player:astray")
"""Set if the player may have passed a checkpoint that the facts do not hold, since a walk never takes one."""


class _Hit(NamedTuple):
    damage: int
    knockback: float


_actions: WeakKeyDictionary[SolverWorld, set[type]] = WeakKeyDictionary()


def top_speed(world: SolverWorld, scene: SolverScene) -> float:
    """In tiles a second, from above or on a grid, while nothing throws the player."""
    hooks = {each.projectile.hooks for each in world.build.archetypes.values() if each.projectile}
    can_be_pulled = any(has_tag(each.parts.tags, tag) for each in scene.entities.values() for tag in hooks)
    return math.inf if can_be_pulled else top_speed_on_foot(world, scene)


def top_speed_on_foot(world: SolverWorld, scene: SolverScene) -> float:
    """The same without hooks, whose pulls are moves of their own."""
    if any(each.parts.mover or each.parts.spring for each in scene.entities.values()):
        return math.inf
    dash = world.player.abilities.dash if world.player.abilities else None
    surfaces = [each.surface for each in geometry_of(world.build, scene).kinds if each.surface]
    speed = max(walking_speed(world), dash.speed if dash else 0)
    if any(each.grip < 1 for each in surfaces):  # ice keeps the speed of a throw
        speed = max(speed, furthest_throw(world, scene) / (KNOCKBACK_TICKS * TICK))
    return speed + max((math.hypot(*each.flow) for each in surfaces), default=0)


def furthest_throw(world: SolverWorld, scene: SolverScene) -> float:
    """By one hit, in tiles."""
    health = world.player.health
    return max((each.knockback for each in _hits(world, scene)), default=0) * health.recoil if health else 0


def safe_seconds(world: SolverWorld) -> float:
    """After a hit."""
    return max(ticks_in(world.player.health.safe_for) if world.player.health else 0, 1) * TICK


def most_hits_survived(world: SolverWorld, scene: SolverScene) -> float:
    """In a row. The weakest hit counts, since it makes the player as safe from the others as any."""
    if (health := world.player.health) is None:
        return 0
    if any(each.raises == "health" for item in world.game.items.values() for each in item.upgrades):
        return math.inf
    hits = math.ceil(health.most / min((each.damage for each in _hits(world, scene)), default=health.most)) - 1
    rests = any(each.parts.checkpoint and each.parts.checkpoint.heals for each in scene.entities.values())
    return math.inf if hits and (rests or HealAction in _actions_on_the_player(world)) else hits


def _hits(world: SolverWorld, scene: SolverScene) -> Iterator[_Hit]:
    """Those that may land on the player there."""
    if (health := world.player.health) is None:
        return
    placed = (item.use.places for item in world.game.items.values() if item.use and item.use.places)
    for parts in (
        *(each.parts for each in scene.entities.values()),
        *filter(None, map(world.build.archetypes.get, placed)),
    ):
        for source in (parts.harm, parts.attack, parts.blast):
            if source and (damage := health.suffered(source.damage, source.kind)):
                yield _Hit(damage, source.knockback)
    for surface in (each.surface for each in geometry_of(world.build, scene).kinds if each.surface):
        if damage := health.suffered(surface.damage, None):
            yield _Hit(damage, 0 if surface.pit else SURFACE_KNOCKBACK)
    if HurtAction in _actions_on_the_player(world):
        yield _Hit(1, 0)


def _actions_on_the_player(world: SolverWorld) -> set[type]:
    """The kinds of those that heal or hurt."""
    if world not in _actions:
        holders = (each.holder for model in world.models() for each in find_references(model))
        targets = {
            (type(each), each.heal if isinstance(each, HealAction) else each.hurt)
            for each in holders
            if isinstance(each, HealAction | HurtAction)
        }
        _actions[world] = {kind for kind, name in targets if name in (PLAYER, SELF, world.game.player) or tag_in(name)}
    return _actions[world]
