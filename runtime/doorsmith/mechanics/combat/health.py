"""Health: taking damage, being knocked back, dying and coming back."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from doorsmith.core.loop import TICK
from doorsmith.core.pipeline import Pipeline
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.effects.one_shot_clips import OneShotClips
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.base.live import ticks_in
from doorsmith.mechanics.combat.damage_pipeline import DamagePipeline, Hit
from doorsmith.mechanics.movement.bodies import collision_map_for, falls
from doorsmith.model.components.combat import Health
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.schema.base import Integer
from doorsmith.physics.box import Box
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.entities.spawner import SpawnOptions
from doorsmith.scenes.scene_memory import note_death
from doorsmith.scenes.state import SceneChange
from doorsmith.scenes.state_fields import Real, RecordField, StateField, StateRoster, Tally

KNOCKBACK_TICKS = 9
_DYING_TICKS = 60
SAFE_AFTER_RESPAWN = 90
KNOCKBACK_HOP = 7.0
"""The upward speed that a hit gives a body which falls."""


class Knockback(NamedTuple):
    vx: float
    vy: float
    ticks_left: int


HEALTH_LEFT = StateField[int | None]("health", Real, None)
"""It is not set at full health."""
EXTRA_HEALTH = StateField("extra_health", Tally, 0)
"""What upgrades add to the player's full health."""
SAFE_UNTIL = StateField("safe_until", Tally, 0)
KNOCKBACK = RecordField("knock", Knockback, (Real, Real, Tally))
DYING_TICKS_LEFT = StateField[int | None]("dying", Integer, None)
SURVIVED = StateField[Sequence[str]]("survived", list[str], ())
"""On the player: the ids of the creatures whose hits miss, during one step of a tour."""


def health_of(entity: Entity | None) -> int:
    """0 for one that is gone, or has no health."""
    most = most_health_of(entity)
    return most if entity is None or (left := HEALTH_LEFT.get(entity)) is None else min(most, int(left))


def most_health_of(entity: Entity | None) -> int:
    return health.most + EXTRA_HEALTH.get(entity) if entity and (health := entity.get(Health)) else 0


def set_extra_health(entity: Entity, extra: int) -> None:
    """What is gained comes filled."""
    if (gain := extra - EXTRA_HEALTH.get(entity)) > 0 and (left := HEALTH_LEFT.get(entity)):
        HEALTH_LEFT.set(entity, left + gain)
    if extra:
        EXTRA_HEALTH.set(entity, extra)
    else:
        EXTRA_HEALTH.clear(entity)


class HealthSystem:
    def __init__(self, context: RunContext, clips: OneShotClips) -> None:
        self.pipeline: Pipeline[Hit, None] = DamagePipeline(context.registrations)
        self.before_death: list[Callable[[Entity], object]] = []
        """Called with each entity that has died, exploded or broken, just before it is destroyed."""
        self._context = context
        self._clips = clips
        self.knocked = StateRoster(context.world, KNOCKBACK)
        self.dying = StateRoster(context.world, DYING_TICKS_LEFT)

    @property
    def player_is_dead(self) -> bool:
        return not self.dying.is_empty and self._context.player in self.dying

    def is_safe(self, entity: Entity) -> bool:
        """Whether it was hit so lately that blows, shots and touches pass through it."""
        return SAFE_UNTIL.get(entity) > self._context.state.tick

    def survive(self, foe: str) -> None:
        """Make the hits of a creature miss the player. With no id, all hits land again."""
        player = self._context.player
        if foe:
            SURVIVED.set(player, [*SURVIVED.get(player), foe])
        else:
            SURVIVED.clear(player)

    def land_hit(
        self, target: Entity, by: str | None, source: Vec, damage: int, knockback: float, kind: str | None = None
    ) -> None:
        """A blow, a shot or a touch, which throws its target away from `source`. `by` is None for the scenery."""
        if not self.is_safe(target) and by not in SURVIVED.get(target):
            self.hurt(Hit(target, damage, by, (target.position - source).unit() * knockback, kind))

    def hurt(self, hit: Hit) -> bool:
        """Gives whether any damage landed."""
        context = self._context
        target = hit.target
        if not health_of(target):
            return False
        landed: list[Hit] = []
        with context.world.phase("a damage stage"):
            context.faults.call(lambda: landed.extend(self._run_pipeline(hit)))
        if not landed or not health_of(target):
            return False
        (hit,), health = landed, target[Health]
        HEALTH_LEFT.set(target, left := max(0, health_of(target) - hit.amount))
        SAFE_UNTIL.set(target, context.state.tick + ticks_in(health.safe_for))
        if any(push := Vec(*hit.knockback) * (health.recoil / (KNOCKBACK_TICKS * TICK))):
            self.knocked.start(target, Knockback(*push, KNOCKBACK_TICKS))
        self._clips.play(target, "hurt" if left else "die")
        context.sounds.play_effect(health.hurt_sound if left else health.death_sound or health.hurt_sound)
        if not left and target is context.player:
            self.dying.start(target, _DYING_TICKS)
        context.announce(target, "hurt", amount=hit.amount, by=hit.by)
        if not left:
            context.world.defer(lambda: self._die(target, hit.by), target)
        return True

    def kill(self, entity: Entity, by: str | None) -> None:
        """Whatever its armour and immunities. It is not for the player."""
        HEALTH_LEFT.set(entity, 0)
        self._context.sounds.play_effect(entity[Health].death_sound)
        self._context.world.defer(lambda: self._die(entity, by), entity)

    def remove(self, entity: Entity) -> None:
        """End it with no death and no drops. It does so at once, so call it from deferred work."""
        self._tell_of_removal(entity)
        self._context.world.destroy(entity)

    def heal(self, entity: Entity, amount: int | None) -> None:
        """It does not raise the dead."""
        if health_of(entity):
            if amount is None or health_of(entity) + amount >= most_health_of(entity):
                HEALTH_LEFT.clear(entity)
            else:
                HEALTH_LEFT.set(entity, health_of(entity) + amount)

    def step(self) -> None:
        """After all else has chosen its velocity."""
        context = self._context
        for entity, (x, y, ticks) in self.knocked.items():
            hop = -KNOCKBACK_HOP if ticks == KNOCKBACK_TICKS else entity.velocity.y
            entity.velocity = (x if ticks else 0.0, hop if falls(context, entity) else y if ticks else 0.0)
            if ticks:
                self.knocked.start(entity, Knockback(x, y, ticks - 1))
            else:
                self.knocked.stop(entity)
        for player, ticks in self.dying.items():
            self.dying.start(player, max(ticks - 1, -1))
            if ticks == 0:
                self._respawn()

    def stop_knockback(self, entity: Entity) -> None:
        self.knocked.stop(entity)

    def _run_pipeline(self, hit: Hit) -> list[Hit]:
        pending = self.pipeline.run(hit)
        amount, (x, y) = int(pending.value.amount), pending.value.knockback
        if pending.cancelled or amount <= 0:
            return []
        return [Hit(hit.target, amount, pending.value.by, (x + 0.0, y + 0.0), pending.value.kind)]

    def _die(self, entity: Entity, by: str | None) -> None:
        context = self._context
        if entity is context.player:
            context.announce(entity, "death", by=by)
            return
        self._clips.play_detached(entity.get(Sprite), entity.position, entity.facing, "die")
        self._leave_drops(entity)
        self._tell_of_removal(entity)
        context.destroy_and_announce(entity, "death", by=by)

    def _tell_of_removal(self, entity: Entity) -> None:
        with self._context.world.phase("a death"):  # so that no script that hears of it can destroy things at once
            for listener in self.before_death:
                listener(entity)

    def _leave_drops(self, entity: Entity) -> None:
        context = self._context
        random = self._context.scene.random
        drops = [drop for drop in (entity.get(Health) or Health()).drops if random.chance(drop.chance)]
        names = [
            drop.archetype for drop in drops for _ in range(drop.count) if drop.archetype in context.build.archetypes
        ]
        for name in names:
            spread = 0.4 if len(names) > 1 else 0
            spot = Box(*entity.position, 0.3, 0.3).shifted(
                random.uniform(-spread, spread), random.uniform(-spread, spread)
            )
            # A flier may die over water, where nobody could pick them up.
            point = collision_map_for(context, entity).nearest_free(spot) or entity.position
            context.spawner.spawn_later(name, SpawnOptions(point))

    def _respawn(self) -> None:
        context = self._context
        state = self._context.state
        settings = self._context.build.game.respawn
        if settings.at == "never" or (settings.costs and state.inventory[settings.costs] <= 0):
            state.screen = "game over"
            context.events.emit("game.over")
            return
        if settings.costs:
            state.inventory[settings.costs] -= 1
        spots = [state.checkpoint if settings.at == "checkpoint" else None, state.entrance, [context.scene.id, None]]
        scene, at = next(spot for spot in spots if spot and context.build.entry(spot[0] or ""))
        context.request(SceneChange(scene or context.scene.id, at, reenter=True))
        note_death(state)
        self.dying.stop(context.player)
        HEALTH_LEFT.clear(context.player)
        SAFE_UNTIL.set(context.player, state.tick + SAFE_AFTER_RESPAWN)
        context.events.emit("respawn")


HEALTH = Mechanic(Health, ToTheSolver.MODELLED, removes_entity=lambda _: True)
