"""Fights, deaths, and creatures that may be in the way."""

import math
from collections.abc import Iterator
from functools import partial
from typing import TypeVar

from doorsmith.core.loop import TICK
from doorsmith.mechanics.combat.attack import BLOW_WIDTH
from doorsmith.mechanics.combat.health import KNOCKBACK_TICKS
from doorsmith.model.components.movement import Body, Walker
from doorsmith.model.scene.solver_hints import Fight
from doorsmith.model.schema.base import PLAYER
from doorsmith_editor.solver.actions import interactions
from doorsmith_editor.solver.actions.gear.listing import gear_in
from doorsmith_editor.solver.actions.player_actions import Effect, PlayerAction, recorded_steps, with_mobility
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.facts import FactTable
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.shapes import geometry_of
from doorsmith_editor.solver.model.vitality import safe_seconds
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.lattice import Reach
from doorsmith_editor.solver.reachability.side_view.spec import is_platform

_MOST_HITS_FOLLOWED = 20
_Enemy = TypeVar("_Enemy")


def combat_in(world: SolverWorld, facts: FactTable, scene: SolverScene) -> Iterator[PlayerAction]:
    attack = world.player.attack
    entities = list(scene.entities.values())
    for entity in entities:
        for action in _attacks_on(world, scene, entity):
            yield from with_mobility(world, scene, action)
    if attack and attack.needs and attack.consumes:
        steps = ("hold attack 1", f"wait {round(attack.rest * 60) + 1}")
        yield PlayerAction("waste", scene.id, _waste_a_shot, steps)
    yield from gear_in(world, facts, scene)
    yield from _harm_to_the_player(world, facts, scene)
    yield from _accidents(world, scene)
    hazards = [
        each for each in (world.player_entity, *entities) if (harm := each.parts.harm) and harm.hurts != "player"
    ]
    for entity in (entity for entity in entities if entity.parts.health):
        for hazard in _one_of_each(facts, [each for each in hazards if each is not entity and _may_meet(each, entity)]):
            burn = scene.assume(f"{hazard.title} may hurt {entity.title}", entity, Chance.UNLIKELY)
            run = partial(_hurt_by_hazard, entity, hazard, burn)
            yield PlayerAction("hazard", scene.id, run, ("wait 120",), entity, automatic=burn)


def creature_threats(world: SolverWorld, scene: SolverScene) -> Iterator[tuple[Assumption, Effect]]:
    """For each creature that may be in the way: why, and a function that fails while it is not.

    One that the player can kill or dodge is not in the way. That is the skill which is taken on trust.
    """
    told: set[object] = set()
    for entity in scene.entities.values():
        shoots = bool(entity.parts.attack and world.player.health)
        is_loose = entity.is_mobile and not (entity.parts.pushable or is_platform(world, entity))
        if shoots or (is_loose and _is_in_the_way(world, entity) and not can_be_dodged(world, entity)):
            note = _note_on(scene, entity)
            is_killable = bool(entity.parts.health and (note or (world.hits_to_kill(entity) and not entity.heals)))
            kind = id(note) if is_killable and (entity.roams or shoots) else entity
            if kind not in told:
                told.add(kind)
                how = (
                    "attacks"
                    if shoots
                    else "moves, and may block the way"
                    if world.can_block(entity)
                    else "moves, and hurts"
                )
                text = f"{entity.title} {how}, and the player cannot always kill it"
                yield scene.assume(text, entity), partial(_is_a_threat, entity, note, is_killable)


def can_be_dodged(world: SolverWorld, entity: SolverEntity) -> bool:
    """Whether it is a creature that only hurts, and through which a player who takes its hit has time to run."""
    health, harm = world.player.health, entity.parts.harm
    if not (health and harm and entity.walks) or entity.parts.attack or world.can_block(entity):
        return False
    distance = harm.knockback * health.recoil + 2 * (max(entity.box[2:]) + max(world.body[2:]))
    seconds = safe_seconds(world) - KNOCKBACK_TICKS * TICK
    is_survived = 0 < health.suffered(harm.damage, harm.kind) < health.most
    return is_survived and seconds * (world.player.walker or Walker()).speed > distance


def _is_in_the_way(world: SolverWorld, entity: SolverEntity) -> bool:
    return world.can_block(entity) or world.can_hurt_player(entity)


def _is_a_threat(entity: SolverEntity, note: Fight | None, is_killable: bool, game: RuleInterpreter) -> None:
    require(entity.roams or entity.parts.attack or game.read("moved", entity))
    if is_killable:
        attack = game.world.player.attack
        require(not _can_fight(note, game) or (note is None and attack and attack.needs and attack.consumes))
    else:
        require(game.is_active(entity))


def _attacks_on(world: SolverWorld, scene: SolverScene, entity: SolverEntity) -> Iterator[PlayerAction]:
    attack = world.player.attack
    parts = entity.parts
    note = _note_on(scene, entity)
    steps: tuple[str, ...] = (f"fight {entity.tour_name}",)
    far = scene.assume(f"{entity.title} may be hit from a distance", entity, Chance.UNLIKELY)
    near = Reach(min(attack.reach, 0.6) - 0.01 if attack and not attack.shoots else 0.59, sideways=0)
    furthest = Reach(attack.range + 2) if attack and attack.shoots else Reach(attack.reach if attack else 0, BLOW_WIDTH)

    def action(kind: str, run: Effect, steps: tuple[str, ...] | None, note: str = "") -> PlayerAction:
        return PlayerAction(kind, scene.id, run, steps, entity, near, (furthest, far), note=note)

    if attack and "strike" in entity.triggers:
        yield action("strike", partial(_strike, entity, _neighbour(scene, entity, furthest.ahead)), steps)
    if attack and parts.harvest:
        yield action("harvest", partial(_cut, entity, far), None)
    if parts.health and (note or world.hits_to_kill(entity)):
        how = "as its note says" if note else "by skill, since the player's attack can hurt it"
        trusted = (
            f"the fight with {entity.title} is trusted to be won {how}" if parts.harm or parts.attack or note else ""
        )
        steps = recorded_steps(note.input) if note and note.input else steps
        yield action("fight", partial(_fight, entity, note), steps, trusted)
    if (world.hits_to_kill(entity) or 1) > 1 and (entity.displaceable or scene.has_listener(entity, "hurt")):
        wound = scene.assume(f"{entity.title} may be hurt, or knocked aside, and not killed", entity, Chance.UNLIKELY)
        yield action("wound", partial(_wound, entity, wound), None)


def _note_on(scene: SolverScene, entity: SolverEntity) -> Fight | None:
    notes = scene.model.solver.fights if scene.model.solver else ()
    return next((each for each in notes if each.enemy in (entity.id, entity.archetype)), None)


def _neighbour(scene: SolverScene, entity: SolverEntity, reach: float) -> Assumption | None:
    """If one blow may flip two switches."""
    for other in scene.entities.values():
        is_struck = other is not entity and "strike" in other.triggers
        if is_struck and other.box.distance(entity.box) < min(reach, 2) + 1:
            return scene.assume(f"a blow at {entity.title} may also strike {other.title}", entity)
    return None


def _is_armed(game: RuleInterpreter) -> bool:
    return (attack := game.world.player.attack) is not None and game.has(attack.needs)


def _can_fight(note: Fight | None, game: RuleInterpreter) -> bool:
    return game.has(note.needs) and game.holds(note.when) if note else _is_armed(game)


def _spend_shots(entity: SolverEntity, count: int, game: RuleInterpreter) -> None:
    attack = game.world.player.attack
    if attack and attack.needs and attack.consumes:
        text = f"{entity.title} may take fewer shots, if it is hurt already or one shot hits several"
        if game.memory.choose([None, game.scene.assume(text, entity, Chance.UNLIKELY)]) == 0:
            require(game.count(("item", attack.needs)) >= count)
            game.memory.add(("item", attack.needs), -count)


def _waste_a_shot(game: RuleInterpreter) -> None:
    attack = game.world.player.attack
    assert attack and attack.needs
    require(_is_armed(game))
    game.memory.add(("item", attack.needs), -1)


def _strike(entity: SolverEntity, neighbour: Assumption | None, game: RuleInterpreter) -> None:
    require(game.is_active(entity) and _is_armed(game))
    game.assume(neighbour)
    _spend_shots(entity, 1, game)
    game.respond(entity, "strike")


def _cut(entity: SolverEntity, from_afar: Assumption, game: RuleInterpreter) -> None:
    require(_is_armed(game))
    game.assume(from_afar)
    interactions.harvest(entity, game)


def _damage(entity: SolverEntity, game: RuleInterpreter) -> int:
    attack = game.world.player.attack
    health = entity.parts.health
    return max(1, health.suffered(attack.damage, attack.kind)) if attack and health else 1


def _fight(entity: SolverEntity, note: Fight | None, game: RuleInterpreter) -> None:
    require(game.is_active(entity) and _can_fight(note, game))
    hits = game.world.hits_to_kill(entity) or 1
    if note is None:
        _spend_shots(entity, hits, game)
        if entity.heals:
            game.assume(game.scene.assume(f"{entity.title} can heal, so the player may be unable to kill it", entity))
    if hits > 1 and game.scene.has_listener(entity, "hurt"):
        each_hit = game.scene.assume(
            f"rules hear each hit on {entity.title}, and the solver does not count its health", entity
        )
        if game.memory.choose([each_hit, each_hit._replace(chance=Chance.UNLIKELY)]) == 0:
            for _ in range(min(hits, _MOST_HITS_FOLLOWED) - 1):
                game.emit("hurt", entity, by=PLAYER, amount=_damage(entity, game))
    game.kill(entity, PLAYER, _damage(entity, game))


def _wound(entity: SolverEntity, assumption: Assumption, game: RuleInterpreter) -> None:
    require(game.is_active(entity) and _is_armed(game))
    game.assume(assumption)
    game.write("moved", entity, entity.displaceable)
    game.emit("hurt", entity, by=PLAYER, amount=_damage(entity, game))


def _may_meet(hazard: SolverEntity, entity: SolverEntity) -> bool:
    return (
        hazard.id == PLAYER or hazard.roams or entity.roams or hazard.box.distance(entity.box) < 0.1 or entity.is_mobile
    )


def _hurt_by_hazard(entity: SolverEntity, hazard: SolverEntity, assumption: Assumption, game: RuleInterpreter) -> None:
    assert hazard.parts.harm and entity.parts.health
    damage = entity.parts.health.suffered(hazard.parts.harm.damage, hazard.parts.harm.kind)
    require(damage and game.is_active(entity))
    game.assume(assumption)
    game.write("moved", entity, entity.displaceable)
    game.damage(entity, damage, hazard.id)


def _harm_to_the_player(world: SolverWorld, facts: FactTable, scene: SolverScene) -> Iterator[PlayerAction]:
    def run(enemy: SolverEntity | None, is_lethal: bool, game: RuleInterpreter) -> None:
        text = f"the player may {'die, and come back elsewhere' if is_lethal else 'be hurt'}"
        game.assume(scene.assume(text, enemy, Chance.UNLIKELY))
        game.hurt_player(game.between(1, math.inf, "the amount of a hit"), enemy.id if enemy else None, is_lethal)

    attackers: list[SolverEntity | None] = [
        each for each in scene.entities.values() if each.parts.attack or world.can_hurt_player(each) or _crushes(each)
    ]
    geometry = geometry_of(world.build, scene)
    if any(each and each.damage for each in (geometry.open_bottom, *(kind.surface for kind in geometry.kinds))):
        attackers.append(None)
    for enemy in _one_of_each(facts, attackers) if world.player.health else ():
        yield PlayerAction("hurt", scene.id, partial(run, enemy, False), None)
        yield PlayerAction("death", scene.id, partial(run, enemy, True), ("die",))


def _crushes(entity: SolverEntity) -> bool:
    return bool(entity.parts.mover and entity.parts.mover.crush and entity.is_solid)


def _accidents(world: SolverWorld, scene: SolverScene) -> Iterator[PlayerAction]:
    """What moves may fall into a pit, or be crushed. That is no threat if the player could as well have killed it."""
    geometry = geometry_of(world.build, scene)
    crusher = next(filter(_crushes, scene.entities.values()), None)

    def run(entity: SolverEntity, why: Assumption, is_fall: bool, game: RuleInterpreter) -> None:
        require(game.is_active(entity))
        game.assume(why)
        if is_fall:
            game.lose(entity)
        elif crusher:
            game.kill(entity, crusher.id, 1)

    for entity in (each for each in scene.entities.values() if each.is_mobile and each.parts.body):
        health = entity.parts.health
        is_harmless = health and world.hits_to_kill(entity) and not health.drops
        can_fall = not entity.parts.mover and ((entity.parts.body or Body()).falls or not scene.is_side_view)
        causes = {True: can_fall and (geometry.has_pits or geometry.open_bottom), False: health and crusher}
        for is_fall in (cause for cause, is_possible in causes.items() if is_possible):
            text = f"{entity.title} may {'fall out of the scene' if is_fall else 'be crushed'}"
            why = scene.assume(text, entity, Chance.UNLIKELY)
            effect = partial(run, entity, why, is_fall)
            yield PlayerAction(
                "hazard", scene.id, effect, ("wait 120",), entity, automatic=None if is_harmless else why
            )


def _one_of_each(facts: FactTable, enemies: list[_Enemy]) -> list[_Enemy]:
    """Who dealt a hit matters only if a condition asks."""
    return enemies if "by" in facts.event_fields else enemies[:1]
