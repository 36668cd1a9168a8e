"""Attacks: blows and shots. There are two sides, the player and all others, and an attack hurts only the other."""

import math
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity, Handle
from doorsmith.ecs.vec import Vec
from doorsmith.effects.one_shot_clips import OneShotClips
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.base.live import BotTask, Pilot, StepError, ticks_in
from doorsmith.mechanics.combat.contact_damage import CONTACT
from doorsmith.mechanics.combat.health import HealthSystem, health_of
from doorsmith.mechanics.movement.bodies import clear_line, entities_in, turn
from doorsmith.model.components.combat import Attack
from doorsmith.model.components.switches import Lever
from doorsmith.model.project.tour import TourStep
from doorsmith.model.schema.base import DIRECTIONS, Integer
from doorsmith.physics.box import Box, Point
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.entities.spawner import SpawnOptions
from doorsmith.scenes.state_fields import Real, RecordField, StateField, StateRoster, Tally

BLOW_WIDTH = 0.4
"""How far a blow reaches to each side of the attacker's body, in tiles."""
_MOST_ROUNDS = 3000


class Shot(NamedTuple):
    by: str
    damage: int
    knockback: float
    ticks_left: int


SHOT = RecordField("shot", Shot, (str | None, Real, Real, Integer))
RESTS_UNTIL = StateField("rests_until", Tally, 0)


def can_attack(context: RunContext, entity: Entity) -> bool:
    attack = entity.get(Attack)
    if attack is None or RESTS_UNTIL.get(entity) > context.state.tick:
        return False
    return entity is not context.player or not attack.needs or context.state.inventory[attack.needs] > 0


class AttackSystem:
    def __init__(
        self, context: RunContext, health: HealthSystem, clips: OneShotClips, strike: Callable[[Entity], bool]
    ) -> None:
        """`strike` tells an entity that the player's attack has landed on it, and gives whether it responds."""
        self._context = context
        self._health = health
        self._clips = clips
        self._strike = strike
        self._shots = StateRoster(context.world, SHOT)

    def step(self, player_is_safe: bool) -> None:
        player = self._context.player
        if "attack" in self._context.controls.pressed and player.active:
            self.attack(player, None)
        for shot, flight in self._shots.items():
            self._fly(shot, flight, player_is_safe)

    def attack(self, entity: Entity, aim: Point | None) -> None:
        """Towards a point, or else the way it faces. Nothing happens while it rests, or lacks its weapon."""
        if not can_attack(self._context, entity):
            return
        context = self._context
        attack = entity[Attack]
        if aim is not None:
            turn(entity, *(Vec(*aim) - entity.position))
        if entity is context.player and attack.needs and attack.consumes:
            context.state.inventory[attack.needs] -= 1
        RESTS_UNTIL.set(entity, context.state.tick + ticks_in(attack.rest))
        self._clips.play(entity, "attack")
        context.sounds.play_effect(attack.sound)
        ahead = Vec(*DIRECTIONS[entity.facing])
        if attack.shoots is None:
            self._swing(entity, attack, ahead)
        elif attack.shoots in context.build.archetypes:
            self._shoot(
                entity,
                attack,
                attack.shoots,
                (Vec(*aim) - entity.position).unit() if aim and aim != entity.position else ahead,
            )
        else:
            context.report(f"An attack shoots {attack.shoots!r}, but there is no such archetype.")

    def _swing(self, entity: Entity, attack: Attack, ahead: Vec) -> None:
        context = self._context
        me = Box.of(entity)
        half = attack.reach / 2
        centre = entity.position + Vec(ahead.x * (me.half_width + half - 0.1), ahead.y * (me.half_height + half - 0.1))
        blow = Box(
            *centre,
            half + 0.1 if ahead.x else me.half_width + BLOW_WIDTH,
            half + 0.1 if ahead.y else me.half_height + BLOW_WIDTH,
        )
        if effect := context.build.archetypes.get(attack.effect or ""):
            self._clips.play_detached(effect.sprite, centre, entity.facing, "idle")
        for other in entities_in(context, blow, entity):
            # What flies over a wall can be struck; what stands behind one cannot.
            exposed = context.scene.blocked(*other.position) or clear_line(context, entity.position, other.position)
            if exposed and (entity is context.player) != (other is context.player):
                self._health.land_hit(other, entity.id, entity.position, attack.damage, attack.knockback)
                if entity is context.player:
                    self._strike(other)

    def _shoot(self, entity: Entity, attack: Attack, archetype: str, way: Vec) -> None:
        context = self._context
        flight = Shot(entity.id, attack.damage, attack.knockback, math.ceil(attack.range / (attack.speed * TICK)))

        def launch(handle: Handle) -> None:
            context.world.defer(lambda: self._shots.start(shot, flight) if (shot := handle.get()) else None)

        for index in range(attack.shots):
            angle = math.radians((index - (attack.shots - 1) / 2) * attack.spread)
            # Rounded, since the last bits of a sine may differ between machines, and the state must not.
            cos = round(math.cos(angle), 9)
            sin = round(math.sin(angle), 9)
            velocity = Vec(way.x * cos - way.y * sin, way.x * sin + way.y * cos) * attack.speed
            launch(context.spawner.spawn_later(archetype, SpawnOptions(entity.position, entity.facing, velocity)))

    def _fly(self, shot: Entity, flight: Shot, player_is_safe: bool) -> None:
        by, damage, knockback, ticks = flight
        context = self._context
        columns = self._context.world.columns
        came_from = Vec(*columns.previous[shot.slot].tolist())
        held_up = (shot.position - came_from - shot.velocity * TICK).length > 1e-6
        spent = ticks <= 1 or held_up or context.scene.blocked(*shot.position)
        friendly = by == context.player.id
        for other in entities_in(context, Box.of(shot).grown(CONTACT), shot):
            foe = friendly != (other is context.player) and other not in self._shots
            if foe and health_of(other) and not (other is context.player and player_is_safe):
                self._health.land_hit(other, by, other.position - shot.velocity, damage, knockback)
                spent = True
            else:
                struck = foe and friendly and self._strike(other)
                spent = spent or struck or bool(columns.solid[other.slot] and other.id != by and not health_of(other))
        self._shots.start(shot, flight._replace(ticks_left=ticks - 1))
        if spent:
            shot.destroy()


def _fight(pilot: Pilot, step: TourStep) -> BotTask:
    """Close in and attack until an entity, or every instance of an archetype, is dead. The bot does not dodge."""
    context = pilot.game.context
    name = step.target
    attack = context.player.get(Attack)
    if attack is None or not pilot.game.has(attack.needs):
        raise StepError("the player has no attack" if attack is None else f"attacking needs {attack.needs!r}")
    switches = [each for each in pilot.targets(name) if (lever := each.get(Lever)) and lever.on == "strike"][:1]
    if not (switches or any(map(health_of, pilot.targets(name)))):
        raise StepError(f"{name!r} has no health, so it cannot be fought")
    scene = context.scene
    respawns = list[int]()
    listening = context.events.on("respawn", lambda _: respawns.append(context.state.tick))
    try:
        for _ in range(_MOST_ROUNDS):
            if context.scene is not scene and context.state.tick in respawns:
                raise StepError(f"the player lost the fight with {name!r}")
            foe = pilot.nearest([each for each in pilot.targets(name) if health_of(each) and each.active] or switches)
            if foe is None or context.scene is not scene:
                return
            across, down = Box.of(context.player).gaps(Box.of(foe))
            if max(across, down) > min(attack.reach, 1.5) - 0.15 or min(across, down) > (0 if attack.shoots else 0.3):
                yield from islice(_close_in(pilot, foe), 4)
            elif can_attack(context, context.player):
                offset = foe.position - context.player.position
                yield from _attack_towards(pilot, Vec(offset.x, 0) if across > down else Vec(0, offset.y))
                switches = []  # a switch takes one blow
            else:
                yield
    finally:
        listening.cancel()
    raise StepError(f"{name!r} was still alive after a long fight")


def _close_in(pilot: Pilot, foe: Entity) -> BotTask:
    yield from pilot.come_beside(foe)
    yield


def _attack_towards(pilot: Pilot, direction: Vec) -> BotTask:
    pilot.input.steer(*direction.unit() * 0.01)  # the least tilt turns the player, and on a grid takes no step
    pilot.input.press("attack")
    yield
    pilot.input.release("attack")
    pilot.input.steer(0, 0)


ATTACK = Mechanic(Attack, ToTheSolver.MODELLED, tour_verbs={"fight": _fight})
