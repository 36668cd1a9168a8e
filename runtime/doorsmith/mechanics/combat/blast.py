"""Fuses and blasts."""

from collections.abc import Callable
from functools import partial

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.roster import Roster
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.base.live import LiveGame, ticks_in
from doorsmith.mechanics.combat.health import HealthSystem
from doorsmith.mechanics.combat.struck_areas import strike_area
from doorsmith.mechanics.movement.bodies import clear_line, entities_in
from doorsmith.model.components.combat import Blast, Health
from doorsmith.physics.box import Box
from doorsmith.scenes.state_fields import StateField, Tally

FUSE_LEFT = StateField[int | None]("fuse", Tally, None)
"""In ticks. It is not set until the fuse is lit."""
_CHAIN_TICKS = 8
"""From one blast to the next that it sets off."""
_WARNING_TICKS = 40
_FLASH_TICKS = 10
_SQUARE_IN_CIRCLE = 0.7
"""Scenery is struck by boxes, and this one has no corner outside the blast."""


class BlastSystem:
    def __init__(self, game: LiveGame, health: HealthSystem, strike: Callable[[Entity], bool]) -> None:
        """`strike` tells an entity that a blast has reached it."""
        self._game = game
        self._context = game.context
        self._health = health
        self._strike = strike
        self.explosives = Roster(game.context.world, Blast)
        self.player_is_safe: Callable[[], bool] = lambda: False
        """It is asked at each blast, since one may come between ticks."""
        health.before_death.append(self._explode)

    def step(self) -> None:
        for entity, blast in self.explosives.items():
            left = FUSE_LEFT.get(entity)
            if left is None and blast.fuse is not None:
                left = ticks_in(blast.fuse)
            if left is None or entity is self._context.player:
                continue
            FUSE_LEFT.set(entity, max(0, left - 1))
            if left <= 1:
                self.end(entity)
            elif left <= _WARNING_TICKS and left % _FLASH_TICKS == 0:
                self._game.clips.play(entity, "hurt")

    def burning(self) -> list[Entity]:
        return [entity for entity, _ in self.explosives.items() if FUSE_LEFT.is_set(entity)]

    def end(self, entity: Entity) -> None:
        """Remove it as the tick ends, with its blast if it has one."""
        self._context.world.defer(partial(self._health.remove, entity), entity)

    def _explode(self, entity: Entity) -> None:
        context = self._context
        if (blast := entity.get(Blast)) is None:
            return
        centre = Box(*entity.position, 0, 0)
        context.sounds.play_effect(blast.sound)
        if effect := context.build.archetypes.get(blast.effect or ""):
            self._game.clips.play_detached(effect.sprite, entity.position, entity.facing, "idle")
        for other in entities_in(context, centre.grown(blast.radius), entity):
            exposed = context.scene.blocked(*other.position) or clear_line(context, entity.position, other.position)
            if exposed and centre.distance(Box.of(other)) < blast.radius:
                self._reach(other, entity, blast)
        strike_area(context, centre.grown(blast.radius * _SQUARE_IN_CIRCLE), blast.kind)
        context.announce(entity, "blast")

    def _reach(self, other: Entity, entity: Entity, blast: Blast) -> None:
        is_player = other is self._context.player
        if blast.hurts != ("others" if is_player else "player") and not (is_player and self.player_is_safe()):
            self._health.land_hit(other, entity.id, entity.position, blast.damage, blast.knockback, blast.kind)
        if not is_player:
            self._strike(other)
        if other.get(Blast) and not other.get(Health):  # one that has health goes off when that runs out
            FUSE_LEFT.set(other, min(_CHAIN_TICKS, FUSE_LEFT.get(other) or _CHAIN_TICKS))


BLAST = Mechanic(Blast, ToTheSolver.MODELLED, removes_entity=lambda _: True)
