"""Dealing damage: blows, shots, and bodies that hurt to touch."""

import math

from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity, Handle, Vec
from doorsmith.ecs.roster import Noted, Roster
from doorsmith.kits.poses import Poses
from doorsmith.mechanics.ai.senses import clear_line, health_of
from doorsmith.mechanics.combat.health import HealthSystem, Hit
from doorsmith.mechanics.items import harvest
from doorsmith.mechanics.movement.bodies import entities_in, ticks_in, turn
from doorsmith.model.base import DIRECTIONS
from doorsmith.model.danger import Attack, Harm
from doorsmith.physics.box import Box
from doorsmith.scenes.spawner import Start
from doorsmith.scenes.stage import Stage

_CONTACT = 0.03
"""Solid bodies never overlap, so this near counts as touching."""


class Combat:
    """There are two sides: the player, and all others. Attacks hurt only the other side."""

    def __init__(self, stage: Stage, health_system: HealthSystem, poses: Poses) -> None:
        self._stage, self._vitals, self._poses = stage, health_system, poses
        self._hazards = Roster(stage.world, Harm, lambda harm: harm.hurts != "player")
        self._shots = Noted(stage.world, "shot")

    def step(self, player_is_safe: bool) -> None:
        stage, player = self._stage, self._stage.player
        if "attack" in stage.controls.pressed and player.active:
            self.attack(player, None)
        for shot, (by, damage, knockback, ticks) in self._shots.items():
            self._fly(shot, by, damage, knockback, ticks, player_is_safe)
        if health_of(player) and player.active and not player_is_safe:
            for other in entities_in(stage, Box.of(player).grown(_CONTACT), player):
                if (harm := other.get(Harm)) and harm.hurts != "others" and other._notes.get("health") != 0:
                    self._land(player, other.id, other.position, harm.damage, harm.knockback)
        for hazard, harm in self._hazards.items():
            for other in entities_in(stage, Box.of(hazard).grown(_CONTACT), hazard):
                if other is not player:
                    self._land(other, hazard.id, hazard.position, harm.damage, harm.knockback)

    def ready(self, entity: Entity) -> bool:
        attack, state = entity.get(Attack), self._stage.state
        if attack is None or entity._notes.get("rests_until", 0) > state.tick:
            return False
        return entity is not self._stage.player or not attack.needs or state.inventory[attack.needs] > 0

    def attack(self, entity: Entity, aim: Vec | None) -> None:
        """Towards a point, or else the way it faces. Nothing happens while it rests, or lacks its weapon."""
        if not self.ready(entity):
            return
        stage, attack = self._stage, entity[Attack]
        if aim is not None:
            turn(entity, *(aim - entity.position))
        if entity is stage.player and attack.needs and attack.consumes:
            stage.state.inventory[attack.needs] -= 1
        entity._notes["rests_until"] = stage.state.tick + ticks_in(attack.rest)
        self._poses.play(entity, "attack")
        stage.sounds.play_effect(attack.sound)
        ahead = Vec(*DIRECTIONS[entity.facing])
        if attack.shoots is None:
            self._strike(entity, attack, ahead)
        elif attack.shoots in stage.build.archetypes:
            self._shoot(
                entity,
                attack,
                attack.shoots,
                (aim - entity.position).unit() if aim and aim != entity.position else ahead,
            )
        else:
            stage.report(f"An attack shoots {attack.shoots!r}, but there is no such archetype.")

    def _strike(self, entity: Entity, attack: Attack, ahead: Vec) -> None:
        stage, me, half = self._stage, Box.of(entity), attack.reach / 2
        centre = entity.position + Vec(ahead.x * (me.half_width + half - 0.1), ahead.y * (me.half_height + half - 0.1))
        blow = Box(
            *centre, half + 0.1 if ahead.x else me.half_width + 0.4, half + 0.1 if ahead.y else me.half_height + 0.4
        )
        if effect := stage.build.archetypes.get(attack.effect or ""):
            self._poses.show(effect.sprite, centre, entity.facing, "idle")
        for other in entities_in(stage, blow, entity):
            # What flies over a wall can be struck; what stands behind one cannot.
            exposed = stage.scene.blocked(*other.position) or clear_line(stage, entity.position, other.position)
            if exposed and (entity is stage.player) != (other is stage.player):
                self._land(other, entity.id, entity.position, attack.damage, attack.knockback)
                if entity is stage.player:
                    harvest.strike(stage, other, self._poses)

    def _shoot(self, entity: Entity, attack: Attack, archetype: str, way: Vec) -> None:
        stage = self._stage
        note = [entity.id, attack.damage, attack.knockback, math.ceil(attack.range / (attack.speed * TICK))]

        def launch(handle: Handle) -> None:
            stage.world.defer(lambda: self._shots.start(shot, list(note)) if (shot := handle.get()) else None)

        for index in range(attack.shots):
            angle = math.radians((index - (attack.shots - 1) / 2) * attack.spread)
            # Rounded, since the last bits of a sine may differ between machines, and the state must not.
            cos, sin = round(math.cos(angle), 9), round(math.sin(angle), 9)
            velocity = Vec(way.x * cos - way.y * sin, way.x * sin + way.y * cos) * attack.speed
            launch(stage.spawner.spawn_later(archetype, Start(entity.position, entity.facing, velocity)))

    def _fly(self, shot: Entity, by: str, damage: int, knockback: float, ticks: int, player_is_safe: bool) -> None:
        stage, columns = self._stage, self._stage.world.columns
        came_from = Vec(*columns.previous[shot.slot].tolist())
        held_up = (shot.position - came_from - shot.velocity * TICK).length > 1e-6
        spent, friendly = ticks <= 1 or held_up or stage.scene.blocked(*shot.position), by == stage.player.id
        for other in entities_in(stage, Box.of(shot).grown(_CONTACT), shot):
            foe = friendly != (other is stage.player) and other not in self._shots
            if foe and health_of(other) and not (other is stage.player and player_is_safe):
                self._land(other, by, other.position - shot.velocity, damage, knockback)
                spent = True
            else:
                struck = foe and friendly and harvest.strike(stage, other, self._poses)
                spent = spent or struck or bool(columns.solid[other.slot] and other.id != by and not health_of(other))
        self._shots.start(shot, [by, damage, knockback, ticks - 1])
        if spent:
            shot.destroy()

    def _land(self, target: Entity, by: str, source: Vec, damage: int, knockback: float) -> None:
        if not self._vitals.is_safe(target):
            self._vitals.hurt(Hit(target, damage, by, (target.position - source).unit() * knockback))
