"""Shots in flight: what they hit, and what a `Projectile` adds to that."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity, Facing, Handle
from doorsmith.ecs.roster import Roster
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.combat.blast import BlastSystem
from doorsmith.mechanics.combat.contact_damage import CONTACT
from doorsmith.mechanics.combat.health import HealthSystem, health_of
from doorsmith.mechanics.combat.struck_areas import strike_area
from doorsmith.mechanics.movement.bodies import entities_in
from doorsmith.mechanics.movement.hauling import glide_to, last_step
from doorsmith.model.components.combat import Attack, Projectile
from doorsmith.model.components.items import Pickup
from doorsmith.model.components.tags import Tags, has_tag
from doorsmith.model.schema.base import Integer
from doorsmith.physics.box import Box
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.entities.spawner import SpawnOptions
from doorsmith.scenes.state_fields import Real, RecordField, StateRoster

_PLAIN = Projectile.model_construct()
_FETCH_REACH = 0.2
_LONGEST_PULL = 600


class Shot(NamedTuple):
    by: str
    damage: int
    knockback: float
    ticks_left: int
    kind: str | None = None
    inside: Sequence[str] = ()
    """What it is piercing, and has hurt already."""
    speed_back: float = 0.0
    """Not 0 once it is returning, or pulling its shooter."""
    has_caught: bool = False


SHOT = RecordField("shot", Shot, (str | None, Real, Real, Integer))


class ShotSystem:
    def __init__(
        self, context: RunContext, health: HealthSystem, blasts: BlastSystem, strike: Callable[[Entity], bool]
    ) -> None:
        """`strike` tells an entity that the player's shot has landed on it, and gives whether it responds."""
        self._context = context
        self._health = health
        self._blasts = blasts
        self._strike = strike
        self.flying = StateRoster(context.world, SHOT)
        self.tethered = Roster(context.world, Projectile, lambda part: bool(part.chain or part.hooks))
        """Those with a chain or a hook. It serves for both, since a component can have only one roster."""

    def shoot(self, entity: Entity, attack: Attack, damage: int, way: Vec, facing: Facing) -> None:
        context = self._context
        flight = Shot(entity.id, damage, attack.knockback, math.ceil(attack.range / (attack.speed * TICK)), attack.kind)

        def launch(handle: Handle) -> None:
            context.world.defer(lambda: self.flying.start(shot, flight) if (shot := handle.get()) else None)

        for index in range(attack.shots):
            angle = math.radians((index - (attack.shots - 1) / 2) * attack.spread)
            # Rounded, since the last bits of a sine may differ between machines, and the state must not.
            cos = round(math.cos(angle), 9)
            sin = round(math.sin(angle), 9)
            velocity = Vec(way.x * cos - way.y * sin, way.x * sin + way.y * cos) * attack.speed
            launch(context.spawner.spawn_later(attack.shoots or "", SpawnOptions(entity.position, facing, velocity)))

    def step(self, player_is_safe: bool) -> None:
        for shot, flight in self.flying.items():
            part = shot.get(Projectile) or _PLAIN
            if not flight.speed_back:
                self._fly(shot, flight, part, player_is_safe)
            elif not flight.has_caught:
                self._come_back(shot, flight, part)

    def _fly(self, shot: Entity, flight: Shot, part: Projectile, player_is_safe: bool) -> None:
        context = self._context
        held_up = (last_step(context, shot) - shot.velocity * TICK).length > 1e-6
        spent = flight.ticks_left <= 1 or held_up or context.scene.blocked(*shot.position)
        friendly = flight.by == context.player.id
        area = Box.of(shot).grown(CONTACT)
        inside = []
        for other in entities_in(context, area, shot):
            if part.hooks and other.id != flight.by and has_tag(other.get(Tags), part.hooks):
                self._turn(shot, flight._replace(has_caught=True, ticks_left=_LONGEST_PULL))
                context.announce(other, "hooked")
                return
            foe = friendly != (other is context.player) and other not in self.flying
            if foe and health_of(other) and not (other is context.player and player_is_safe):
                if other.id not in flight.inside:
                    source = other.position - shot.velocity
                    self._health.land_hit(other, flight.by, source, flight.damage, flight.knockback, flight.kind)
                inside += [other.id] * part.pierces
                spent = spent or not part.pierces
            else:
                struck = foe and friendly and self._strike(other)
                is_solid = context.world.columns.solid[other.slot] and other.id != flight.by and not health_of(other)
                spent = spent or struck or bool(is_solid) or _fetches(part, other)
        strike_area(context, area, flight.kind)
        self.flying.start(shot, flight := flight._replace(ticks_left=flight.ticks_left - 1, inside=inside or ()))
        if spent:
            self._spend(shot, flight, part)
        elif part.gravity and context.scene.movement == "platformer":
            shot.velocity += Vec(0, part.gravity * TICK)

    def _spend(self, shot: Entity, flight: Shot, part: Projectile) -> None:
        context = self._context
        if part.leaves and part.leaves in context.build.archetypes:
            context.spawner.spawn_later(part.leaves, SpawnOptions(shot.position, shot.facing))
        if part.returns:
            self._turn(shot, flight)
        else:
            self._blasts.end(shot)

    def _turn(self, shot: Entity, flight: Shot) -> None:
        self.flying.start(shot, flight._replace(speed_back=max(1.0, shot.velocity.length), inside=()))
        shot.velocity = (0.0, 0.0)

    def _come_back(self, shot: Entity, flight: Shot, part: Projectile) -> None:
        context = self._context
        if (shooter := context.world.find(flight.by)) is None:
            shot.destroy()
            return
        way = shooter.position - shot.position
        is_home = way.length <= flight.speed_back * TICK
        point = shooter.position if is_home else shot.position + way.unit() * (flight.speed_back * TICK)
        for other in entities_in(context, Box.of(shot).grown(_FETCH_REACH), shot):
            if _fetches(part, other):
                glide_to(context, other, point)
                other.velocity = (0.0, 0.0)
        glide_to(context, shot, point)
        if is_home:
            shot.destroy()


def _fetches(part: Projectile, other: Entity) -> bool:
    """Not a solid pickup, which would end up inside the shooter."""
    if not (part.returns and part.fetches) or other.get(Pickup) is None:
        return False
    return not other.record.world.columns.solid[other.slot]
