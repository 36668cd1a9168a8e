"""Lifting, carrying and throwing."""

import math
from collections.abc import Callable

from doorsmith.core.events import Event
from doorsmith.core.loop import TICK
from doorsmith.core.texts import tr
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.base.live import LiveGame
from doorsmith.mechanics.combat.blast import BlastSystem
from doorsmith.mechanics.combat.contact_damage import CONTACT
from doorsmith.mechanics.combat.health import HealthSystem, health_of
from doorsmith.mechanics.combat.struck_areas import strike_area
from doorsmith.mechanics.gear.item_steps import lift, throw
from doorsmith.mechanics.movement.aloft import CARRY, LIFT_TICKS, THROW, Carry, Throw, is_aloft
from doorsmith.mechanics.movement.bodies import collision_map_for, entities_in, walker_of
from doorsmith.mechanics.movement.hauling import glide_to, haul, last_step
from doorsmith.mechanics.movement.sliding import is_sliding
from doorsmith.model.components.combat import Health
from doorsmith.model.components.items import Liftable
from doorsmith.model.schema.base import DIRECTIONS
from doorsmith.physics.box import Box, Point, cell_centre
from doorsmith.scenes.entities.column_sync import EntityOverride
from doorsmith.scenes.state_fields import StateRoster

_FASTEST_FALL = 15.0
_LONGEST_FALL = 600
_PLAIN = Liftable.model_construct()


class LiftSystem:
    def __init__(
        self, game: LiveGame, health: HealthSystem, blasts: BlastSystem, strike: Callable[[Entity], bool]
    ) -> None:
        """`strike` tells an entity that a thrown thing has landed on it, and gives whether it responds."""
        self._game = game
        self._context = context = game.context
        self._health = health
        self._blasts = blasts
        self._strike = strike
        self.carried = StateRoster(context.world, CARRY)
        self.thrown = StateRoster(context.world, THROW)
        context.world.events.on("restored", self._on_restored)

    @property
    def holds_player(self) -> bool:
        return not self.carried.is_empty and any(carry.ticks < LIFT_TICKS for _, carry in self.carried.items())

    def lift_or_throw(self, entity: Entity) -> None:
        game = self._game
        part = entity.get(Liftable) or _PLAIN
        if entity in self.carried:
            self._throw(entity, part)
        elif not game.has(part.needs):
            game.announce(entity, "door.locked", needs=part.needs)
        elif not is_sliding(entity):
            self.carried.start(entity, Carry(*entity.position))
            self._sync_solidity(entity)
            entity.position = self._context.player.position
            game.clips.play(self._context.player, "lift")
            game.play_sound(part.lift_sound)
            game.announce(entity, "lifted")

    def put_back(self) -> None:
        """Nothing is carried through a door, or past a death."""
        for entity in self.carried.oldest_first(inactive_too=True):
            if carry := CARRY.get(entity):
                self.carried.stop(entity)
                self._set_down(entity, (carry.x, carry.y))

    def steer(self) -> None:
        """After all else has chosen its velocity."""
        context = self._context
        if self.holds_player and not is_sliding(context.player):
            context.player.velocity = (
                0.0,
                context.player.velocity.y if context.scene.movement == "platformer" else 0.0,
            )
        for entity, (vx, vy, ticks, level_ticks) in self.thrown.items():
            if ticks >= level_ticks:
                vy = min(vy + walker_of(context.player).gravity * TICK, _FASTEST_FALL)
            self.thrown.start(entity, Throw(vx, vy, ticks + 1, level_ticks))
            haul(context, entity, (vx, vy))

    def follow(self) -> None:
        """After the bodies have moved."""
        for entity, carry in self.carried.items():
            glide_to(self._context, entity, self._context.player.position)
            entity.velocity = (0.0, 0.0)
            self.carried.start(entity, carry._replace(ticks=min(carry.ticks + 1, LIFT_TICKS)))

    def step(self) -> None:
        for entity, flight in self.thrown.items():
            if flight.ticks:
                self._fly(entity, flight, entity.get(Liftable) or _PLAIN)

    def _throw(self, entity: Entity, part: Liftable) -> None:
        context = self._context
        velocity = Vec(*DIRECTIONS[context.player.facing]) * part.speed
        self.carried.stop(entity)
        self.thrown.start(entity, Throw(*velocity, 0, math.ceil(part.range / (part.speed * TICK))))
        # What is larger than the player may reach into a wall.
        glide_to(context, entity, collision_map_for(context, entity).nearest_free(Box.of(entity)) or entity.position)
        self._game.clips.play(context.player, "throw")
        self._game.play_sound(part.throw_sound)
        context.announce(entity, "thrown")

    def _fly(self, entity: Entity, flight: Throw, part: Liftable) -> None:
        context = self._context
        moved = last_step(context, entity)
        velocity = Vec(flight.vx, flight.vy)
        is_held_up = any(abs(v) > 0.5 and step / (v * TICK) < 0.5 for v, step in zip(velocity, moved, strict=True))
        longest = flight.level_ticks + (_LONGEST_FALL if context.scene.movement == "platformer" else 0)
        has_hit = False
        area = Box.of(entity).grown(CONTACT)
        for other in entities_in(context, area, entity):
            if other is context.player or not _is_in_line(Box.of(entity), Box.of(other), velocity):
                continue
            self._health.land_hit(
                other, context.player.id, other.position - velocity, part.damage, part.knockback, part.kind
            )
            has_hit |= (
                self._strike(other) or other.get(Health) is not None or bool(context.world.columns.solid[other.slot])
            )
        strike_area(context, area, part.kind)
        if has_hit or is_held_up or flight.ticks >= longest:
            self.thrown.stop(entity)
            self._land(entity, part, entity.position - moved if has_hit else entity.position)

    def _land(self, entity: Entity, part: Liftable, point: Point) -> None:
        entity.velocity = (0.0, 0.0)
        if not part.breaks:
            self._set_down(entity, cell_centre(point) if self._context.scene.movement == "grid" else point)
        elif health_of(entity):
            self._health.kill(entity, self._context.player.id)
        else:
            self._blasts.end(entity)

    def _set_down(self, entity: Entity, point: Point) -> None:
        self._sync_solidity(entity)
        entity.position = collision_map_for(self._context, entity).nearest_free(Box.of(entity).at(point)) or point

    def _sync_solidity(self, entity: Entity) -> None:
        self._context.spawner.column_sync.set_override(
            entity, EntityOverride(solid=False if is_aloft(entity) else None)
        )

    def _on_restored(self, event: Event) -> None:
        if event["entity"].get(Liftable):
            self._sync_solidity(event["entity"])


def _is_in_line(thrown: Box, other: Box, velocity: Vec) -> bool:
    """False for what it only brushes past, or leaves behind: the pots beside the player, or the crate under them."""
    across, down = thrown.gaps(other)
    is_ahead = (other.x - thrown.x) * velocity.x > 0 and down < -CONTACT
    return is_ahead or ((other.y - thrown.y) * velocity.y > 0 and across < -CONTACT)


LIFTABLE = Mechanic(
    Liftable,
    ToTheSolver.MODELLED,
    triggers=lambda _: ["use"],
    respond_live=lambda game, entity, _: game.lift_or_throw(entity),
    removes_entity=lambda _: True,
    prompt=(70, tr("Lift", "prompt")),
    tour_verbs={"lift": lift, "throw": throw},
)
