"""Health: taking damage, being knocked back, dying and coming back."""

from dataclasses import dataclass

from doorsmith.core.loop import TICK
from doorsmith.core.pipeline import Pending, Pipeline
from doorsmith.ecs.entity import Entity, Vec
from doorsmith.ecs.roster import Noted
from doorsmith.kits.damage_pipeline import DamagePipeline
from doorsmith.kits.poses import Poses
from doorsmith.mechanics.ai.senses import health_of, most_health_of
from doorsmith.mechanics.movement.bodies import collision_map_for, falls, ticks_in
from doorsmith.model.components import Sprite
from doorsmith.model.danger import Health
from doorsmith.physics.box import Box
from doorsmith.scenes.spawner import Start
from doorsmith.scenes.stage import Stage
from doorsmith.scenes.state import Move

_KNOCK_TICKS, _DYING_TICKS, _SAFE_AFTER_RESPAWN = 9, 60, 90
_HOP = 7.0


@dataclass
class Hit:
    """Damage that has not landed yet."""

    target: Entity
    amount: int
    by: str | None = None
    """The id of the entity that dealt it."""
    knockback: tuple[float, float] = (0.0, 0.0)
    """How far it throws the target, in tiles."""


class HealthSystem:
    def __init__(self, stage: Stage, poses: Poses) -> None:
        self.pipeline: Pipeline[Hit, None] = DamagePipeline(stage.registrations)
        self.pipeline.add(_armour)
        self._stage, self._poses = stage, poses
        self._knocked, self._dying = Noted(stage.world, "knock"), Noted(stage.world, "dying")

    @property
    def player_is_dead(self) -> bool:
        return self._stage.player in self._dying

    def is_safe(self, entity: Entity) -> bool:
        """Whether it was hit so lately that blows, shots and touches pass through it."""
        return bool(entity._notes.get("safe_until", 0) > self._stage.state.tick)

    def hurt(self, hit: Hit) -> bool:
        """Gives whether any damage landed."""
        stage, target = self._stage, hit.target
        if not health_of(target):
            return False
        landed: list[Hit] = []
        with stage.world.phase("a damage stage"):
            stage.faults.call(lambda: landed.extend(self._decide(hit)))
        if not landed or not health_of(target):
            return False
        (hit,), health = landed, target[Health]
        left = target._notes["health"] = max(0, health_of(target) - hit.amount)
        target._notes["safe_until"] = stage.state.tick + ticks_in(health.safe_for)
        if any(push := Vec(*hit.knockback) * (health.recoil / (_KNOCK_TICKS * TICK))):
            self._knocked.start(target, [*push, _KNOCK_TICKS])
        self._poses.play(target, "hurt" if left else "die")
        stage.sounds.play_effect(health.hurt_sound if left else health.death_sound or health.hurt_sound)
        if not left and target is stage.player:
            self._dying.start(target, _DYING_TICKS)
        stage.announce(target, "hurt", amount=hit.amount, by=hit.by)
        if not left:
            stage.world.defer(lambda: self._die(target, hit.by), target)
        return True

    def heal(self, entity: Entity, amount: int | None) -> None:
        """It does not raise the dead."""
        if health_of(entity):
            entity._notes["health"] = health_of(entity) + (most_health_of(entity) if amount is None else amount)
            if entity._notes["health"] >= most_health_of(entity):
                del entity._notes["health"]

    def step(self) -> None:
        """After all else has chosen its velocity."""
        stage = self._stage
        for entity, (x, y, ticks) in self._knocked.items():
            hop = -_HOP if ticks == _KNOCK_TICKS else entity.velocity.y
            entity.velocity = (x if ticks else 0.0, hop if falls(stage, entity) else y if ticks else 0.0)
            if ticks:
                self._knocked.start(entity, [x, y, ticks - 1])
            else:
                self._knocked.stop(entity)
        for player, ticks in self._dying.items():
            self._dying.start(player, max(ticks - 1, -1))
            if ticks == 0:
                self._come_back()

    def stop_knockback(self, entity: Entity) -> None:
        self._knocked.stop(entity)

    def _decide(self, hit: Hit) -> list[Hit]:
        pending = self.pipeline.run(hit)
        amount, (x, y) = int(pending.value.amount), pending.value.knockback
        return (
            [] if pending.cancelled or amount <= 0 else [Hit(hit.target, amount, pending.value.by, (x + 0.0, y + 0.0))]
        )

    def _die(self, entity: Entity, by: str | None) -> None:
        stage = self._stage
        if entity is stage.player:
            stage.announce(entity, "death", by=by)
            return
        self._poses.show(entity.get(Sprite), entity.position, entity.facing, "die")
        self._leave_drops(entity)
        stage.announce_end(entity, "death", by=by)

    def _leave_drops(self, entity: Entity) -> None:
        stage, dice = self._stage, self._stage.scene.random
        drops = [drop for drop in (entity.get(Health) or Health()).drops if dice.chance(drop.chance)]
        names = [
            drop.archetype for drop in drops for _ in range(drop.count) if drop.archetype in stage.build.archetypes
        ]
        for name in names:
            spread = 0.4 if len(names) > 1 else 0
            spot = Box(*entity.position, 0.3, 0.3).shifted(dice.uniform(-spread, spread), dice.uniform(-spread, spread))
            # A flier may die over water, where nobody could pick them up.
            point = collision_map_for(stage, entity).nearest_free(spot) or entity.position
            stage.spawner.spawn_later(name, Start(point))

    def _come_back(self) -> None:
        stage, state, settings = self._stage, self._stage.state, self._stage.build.game.respawn
        if settings.at == "never" or (settings.costs and state.inventory[settings.costs] <= 0):
            state.screen = "game over"
            stage.events.emit("game.over")
            return
        if settings.costs:
            state.inventory[settings.costs] -= 1
        spots = [state.checkpoint if settings.at == "checkpoint" else None, state.entrance, [stage.scene.id, None]]
        scene, at = next(spot for spot in spots if spot and stage.build.entry(spot[0] or ""))
        stage.request(Move(scene or stage.scene.id, at, reenter=True))
        self._dying.stop(stage.player)
        stage.player._notes.pop("health", None)
        stage.player._notes["safe_until"] = state.tick + _SAFE_AFTER_RESPAWN
        stage.events.emit("respawn")


def _armour(pending: Pending[Hit, None]) -> None:
    pending.value.amount -= pending.value.target[Health].armour
