"""Shots that hook: they hold their shooter still while they are out, and pull them to what they catch."""

import math
from collections.abc import Callable

from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.combat.health import HealthSystem
from doorsmith.mechanics.combat.shots import SHOT, Shot, ShotSystem
from doorsmith.mechanics.gear.item_steps import hook
from doorsmith.mechanics.movement.bodies import collision_map_for
from doorsmith.mechanics.movement.hauling import haul, last_step
from doorsmith.mechanics.movement.sliding import is_sliding
from doorsmith.model.components.combat import Projectile
from doorsmith.physics.box import Box, cell_centre
from doorsmith.scenes.context import RunContext

_ARRIVED = 0.05
_NEAR = 0.25
_SLIPS = (0.2, 0.4, 0.6)
_LEAST_PROGRESS = 0.25
"""A pull ends when the shooter makes less than this share of a step, as they do against what they have hooked."""


class HookSystem:
    def __init__(
        self, context: RunContext, health: HealthSystem, shots: ShotSystem, stop_player: Callable[[], None]
    ) -> None:
        self._context = context
        self._health = health
        self._stop_player = stop_player
        self._tethered = shots.tethered

    @property
    def holds_player(self) -> bool:
        return not self._tethered.is_empty and any(shooter is self._context.player for _, _, shooter in self._out())

    @property
    def pulls_player(self) -> bool:
        """They then pass over whatever is on the ground."""
        return not self._tethered.is_empty and any(
            flight.has_caught and shooter is self._context.player for _, flight, shooter in self._out()
        )

    def steer(self) -> None:
        """After the controllers and the brains, and before knockback."""
        context = self._context
        for shot, flight, shooter in self._out():
            if shooter and flight.has_caught:
                if shooter is context.player:
                    self._stop_player()
                self._health.stop_knockback(shooter)
                way = shot.position - shooter.position
                way = self._round_a_corner(shooter, way, flight.speed_back * TICK) or way
                haul(context, shooter, way.unit() * min(flight.speed_back, way.length / TICK))
            elif shooter and not is_sliding(shooter):
                haul(context, shooter, (0.0, 0.0))

    def follow(self) -> None:
        """After the bodies have moved."""
        for shot, flight, shooter in self._out():
            if not flight.has_caught:
                continue
            SHOT.set(shot, flight._replace(ticks_left=flight.ticks_left - 1))
            if shooter is None:
                shot.destroy()
            elif flight.ticks_left <= 0 or self._is_over(shot, flight, shooter):
                self._let_go(shooter)
                shot.destroy()

    def reel_in(self) -> None:
        """When the player has been put somewhere else."""
        for shot, _, shooter in self._out():
            if shooter is self._context.player:
                shot.destroy()

    def _out(self) -> list[tuple[Entity, Shot, Entity | None]]:
        out = []
        for shot in () if self._tethered.is_empty else self._tethered.oldest_first():
            if shot[Projectile].hooks and (flight := SHOT.get(shot)):
                out.append((shot, flight, self._context.world.find(flight.by)))
        return out

    def _round_a_corner(self, shooter: Entity, way: Vec, step: float) -> Vec | None:
        """A step aside, if a corner that the thinner hook passed is in the shooter's way."""
        me = Box.of(shooter)
        ahead = Vec(math.copysign(step, way.x), 0) if abs(way.x) > abs(way.y) else Vec(0, math.copysign(step, way.y))
        level = collision_map_for(self._context, shooter)
        if way.length < max(me[2:]) + step + _NEAR or level.fits(me.shifted(*ahead)):
            return None
        sides = (Vec(ahead.y, ahead.x).unit() * (slip * sign) for slip in _SLIPS for sign in (1, -1))
        return next((side for side in sides if level.fits(me.shifted(*side + ahead))), None)

    def _is_over(self, shot: Entity, flight: Shot, shooter: Entity) -> bool:
        is_held_up = (
            last_step(self._context, shooter).length < min(flight.speed_back * TICK, _SLIPS[0]) * _LEAST_PROGRESS
        )
        return is_held_up or (shot.position - shooter.position).length < _ARRIVED

    def _let_go(self, shooter: Entity) -> None:
        shooter.velocity = (0.0, 0.0)
        centre = cell_centre(shooter.position)
        if self._context.scene.movement == "grid":
            level = collision_map_for(self._context, shooter)
            shooter.position = level.nearest_free(Box.of(shooter).at(centre)) or shooter.position


PROJECTILE = Mechanic(Projectile, ToTheSolver.MODELLED, tour_verbs={"hook": hook})
