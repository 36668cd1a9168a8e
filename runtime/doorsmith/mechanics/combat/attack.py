"""Attacks: blows and shots. There are two sides, the player and all others, and an attack hurts only the other."""

from collections.abc import Callable

from doorsmith.ecs.entity import Entity, Facing
from doorsmith.ecs.vec import Vec
from doorsmith.effects.one_shot_clips import OneShotClips, length_ms
from doorsmith.mechanics.base.live import ticks_in
from doorsmith.mechanics.combat.health import HealthSystem
from doorsmith.mechanics.combat.shots import ShotSystem
from doorsmith.mechanics.combat.struck_areas import strike_area
from doorsmith.mechanics.inventory.upgrades import raised
from doorsmith.mechanics.movement.aloft import is_aloft
from doorsmith.mechanics.movement.bodies import clear_line, entities_in, turn, walker_of
from doorsmith.mechanics.movement.falling import apply_state, platformer_state
from doorsmith.model.components.combat import Attack, Harm, Health
from doorsmith.model.schema.base import DIRECTIONS
from doorsmith.physics import platformer
from doorsmith.physics.box import Box, Point
from doorsmith.physics.surfaces import parts_touching
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.state_fields import StateField, Tally

BLOW_WIDTH = 0.4
"""How far a blow reaches to each side of the attacker's body, in tiles."""
_AIMING_TILT = 0.5
_AIMED_CLIPS = {"north": "attack_up", "south": "attack_down"}

RESTS_UNTIL = StateField("rests_until", Tally, 0)


def can_attack(context: RunContext, entity: Entity) -> bool:
    attack = entity.get(Attack)
    if attack is None or RESTS_UNTIL.get(entity) > context.state.tick or is_aloft(entity):
        return False
    return entity is not context.player or not attack.needs or context.state.inventory[attack.needs] > 0


def player_damage(context: RunContext, attack: Attack, item: str | None) -> int:
    """With upgrades. `item` is the one whose attack it is, and None for the player's own."""
    weapons = dict.fromkeys([item, attack.needs or item])
    return attack.damage + sum(raised(context.build.game, context.state.inventory, "damage", of) for of in weapons)


class AttackSystem:
    def __init__(
        self,
        context: RunContext,
        health: HealthSystem,
        shots: ShotSystem,
        clips: OneShotClips,
        strike: Callable[[Entity], bool],
    ) -> None:
        """`strike` tells an entity that the player's attack has landed on it, and gives whether it responds."""
        self._context = context
        self._health = health
        self._shots = shots
        self._clips = clips
        self._strike = strike

    def attack(self, entity: Entity, aim: Point | None) -> None:
        """Towards a point, or else the way it faces. Nothing happens while it rests, or lacks its weapon."""
        if can_attack(self._context, entity):
            self.perform(entity, entity[Attack], aim)

    def perform(self, entity: Entity, attack: Attack, aim: Point | None, item: str | None = None) -> None:
        """Its own attack or an item's, with no questions asked."""
        context = self._context
        is_player = entity is context.player
        if aim is not None:
            turn(entity, *(Vec(*aim) - entity.position))
        damage = player_damage(context, attack, item) if is_player else attack.damage
        if is_player and attack.needs and attack.consumes:
            context.state.inventory[attack.needs] -= 1
        RESTS_UNTIL.set(entity, context.state.tick + ticks_in(attack.rest))
        aimed = self._aimed() if is_player and attack.aims and aim is None else None
        if item is None:  # an item has a clip of its own, since this one shows the player's own weapon
            self._clips.play(entity, _clip(entity, aimed))
        context.sounds.play_effect(attack.sound)
        facing = aimed or entity.facing
        if attack.shoots is None:
            self._swing(entity, attack, damage, facing)
        elif attack.shoots in context.build.archetypes:
            is_aimed = aim and aim != entity.position
            way = (Vec(*aim) - entity.position).unit() if aim and is_aimed else Vec(*DIRECTIONS[facing])
            self._shots.shoot(entity, attack, damage, way, facing)
        else:
            context.report(f"An attack shoots {attack.shoots!r}, but there is no such archetype.")

    def _aimed(self) -> Facing | None:
        """Up or down, if the player asks for that from the side."""
        context = self._context
        tilt = context.controls.move[1]
        if context.scene.movement != "platformer" or abs(tilt) < _AIMING_TILT:
            return None
        return "north" if tilt < 0 else None if platformer_state(context.player).on_ground else "south"

    def _swing(self, entity: Entity, attack: Attack, damage: int, facing: Facing) -> None:
        context = self._context
        me = Box.of(entity)
        ahead = Vec(*DIRECTIONS[facing])
        half = attack.reach / 2
        centre = entity.position + Vec(ahead.x * (me.half_width + half - 0.1), ahead.y * (me.half_height + half - 0.1))
        blow = Box(
            *centre,
            half + 0.1 if ahead.x else me.half_width + BLOW_WIDTH,
            half + 0.1 if ahead.y else me.half_height + BLOW_WIDTH,
        )
        if effect := context.build.archetypes.get(attack.effect or ""):
            self._clips.play_detached(effect.sprite, centre, facing, "idle")
        met = entities_in(context, blow, entity)
        if attack.bounce and facing == "south" and entity is context.player:
            self._bounce(attack.bounce, blow, met)
        for other in met:
            # What flies over a wall can be struck; what stands behind one cannot.
            exposed = context.scene.blocked(*other.position) or clear_line(context, entity.position, other.position)
            if exposed and (entity is context.player) != (other is context.player):
                self._health.land_hit(other, entity.id, entity.position, damage, attack.knockback, attack.kind)
                if entity is context.player:
                    self._strike(other)
        strike_area(context, blow, attack.kind)

    def _bounce(self, height: float, blow: Box, met: list[Entity]) -> None:
        context = self._context
        player = context.player
        if context.scene.movement != "platformer":
            return
        geometry = context.scene.tilemap.geometry
        surfaces = [part.feature.surface for part in parts_touching(geometry, blow)] if geometry else []
        bodies = [each for each in met if clear_line(context, player.position, each.position)]
        meets_spikes = any(each and each.damage and not each.pit for each in surfaces)
        if meets_spikes or any(each.get(Health) or each.get(Harm) for each in bodies):
            speed = platformer.jump_speed(height, walker_of(player).gravity)
            apply_state(player, platformer.launch(platformer_state(player), None, -speed))


def _clip(entity: Entity, aimed: Facing | None) -> str:
    return _AIMED_CLIPS[aimed] if aimed and length_ms(entity, _AIMED_CLIPS[aimed]) else "attack"
