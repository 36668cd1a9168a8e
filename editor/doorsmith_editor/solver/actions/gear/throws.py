"""Lifting a thing out of the way, throwing it, and the blast of one that explodes."""

from collections.abc import Iterator
from functools import partial

from doorsmith.model.schema.base import PLAYER
from doorsmith_editor.solver.actions.gear import targets
from doorsmith_editor.solver.actions.gear.using import require_usable, title_of
from doorsmith_editor.solver.actions.player_actions import USE, PlayerAction, with_mobility
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.facts import FactTable
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.weapons import Weapon
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.lattice import Reach

_MOST_MISSILES_TRIED = 4
_BESIDE = Reach(0.5, sideways=0)


def throws_in(world: SolverWorld, facts: FactTable, scene: SolverScene) -> Iterator[PlayerAction]:
    things = [each for each in scene.entities.values() if each.parts.liftable]
    for thing in things:
        for action in _lifts(facts, scene, thing):
            yield from with_mobility(world, scene, action)
    for target in targets.targets_in(scene) if things else ():
        missiles = [each for each in things if each is not target and _affects(each, target)]
        own = world.player.attack
        if missiles and not (own and own.needs is None and target.roams and world.hits_to_kill(target)):
            for action in _throws_at(scene, missiles, target):
                yield from with_mobility(world, scene, action)


def throws_of(world: SolverWorld, scene: SolverScene, weapon: Weapon) -> Iterator[PlayerAction]:
    """What an item sets down may be lifted and thrown, and so hurt what its blast does not."""
    part, blast = weapon.placed.liftable, weapon.blast
    if not (part and blast):
        return

    def run(target: SolverEntity, why: Assumption, game: RuleInterpreter) -> None:
        require(game.is_active(target) and game.has(part.needs))
        require_usable(weapon, game)
        game.assume(why)
        health = target.parts.health
        if health and target.displaceable and game.memory.choose([None, None]):
            targets.wound(target, health.suffered(part.damage, part.kind), game)
        else:
            targets.finish(target, health.suffered(part.damage, part.kind) if health else 0, game)

    for target in (each for each in targets.targets_in(scene) if targets.is_affected(each, part.damage, part.kind)):
        if not targets.is_affected(target, blast.damage, blast.kind):
            text = f"what {title_of(world, weapon)} sets down may be thrown at {target.title}"
            hit = partial(run, target, scene.assume(text, target, Chance.UNLIKELY))
            action = PlayerAction("strike", scene.id, hit, None, target, Reach(part.range + 2))
            yield from with_mobility(world, scene, action)


def blasts_in(scene: SolverScene) -> Iterator[PlayerAction]:
    """Of what stands in the scene. Each is taken to hit things at any time after it has gone."""
    for keg in (each for each in scene.entities.values() if each.parts.blast):
        assert keg.parts.blast
        blast = keg.parts.blast
        for target in targets.targets_in(scene):
            is_near = target.is_mobile or target.box.distance(keg.box) < blast.radius
            if target is not keg and is_near and targets.is_affected(target, blast.damage, blast.kind):
                why = scene.assume(f"the blast of {keg.title} may hit {target.title}", target)
                yield PlayerAction("blast", scene.id, partial(_blast, keg, target, why), ("wait 30",), target)


def _lifts(facts: FactTable, scene: SolverScene, thing: SolverEntity) -> Iterator[PlayerAction]:
    """Lifting it and throwing it away are one step."""
    assert thing.parts.liftable
    doubt = None
    if why := _why_unmodelled(facts, scene, thing):
        unknown = scene.assume(f"the solver has no model of carrying {thing.title}, since {why}", thing)
        run = partial(_lift, thing, unknown._replace(chance=Chance.UNMODELLED), True)
        yield PlayerAction("lift", scene.id, run, None, thing, USE)
        doubt = unknown
    elif other := targets.bystander(scene, thing, thing.parts.liftable.range + 2):
        doubt = scene.assume(f"{thing.title} may hit {other.title} when it is thrown", thing)
    steps = f"lift {thing.tour_name}", "throw at @player"
    yield PlayerAction("lift", scene.id, partial(_lift, thing, doubt, True), steps, thing, USE)
    if thing.parts.health and thing.parts.health.drops:
        text = f"what {thing.title} drops may be out of reach once it is thrown"
        run = partial(_lift, thing, scene.assume(text, thing, Chance.UNLIKELY), False)
        yield PlayerAction("lift", scene.id, run, None, thing, USE)


def _why_unmodelled(facts: FactTable, scene: SolverScene, thing: SolverEntity) -> str | None:
    """One that is carried out of the scene is back in its place, which must then make no difference but as a solid."""
    parts = thing.parts
    is_heard = scene.has_listener(thing, "lifted", "thrown", "death")
    reasons = {
        "it can be put down elsewhere": scene.is_side_view or not (parts.liftable and parts.liftable.breaks),
        "it explodes": parts.blast,
        "the game's logic takes note of it": is_heard
        or thing.is_enemy
        or thing.archetype in facts.counted_archetypes
        or targets.has_a_part(thing),
    }
    return next((text for text, holds in reasons.items() if holds), None)


def _lift(thing: SolverEntity, doubt: Assumption | None, leaves_drops: bool, game: RuleInterpreter) -> None:
    part = thing.parts.liftable
    assert part
    require(game.is_active(thing))
    if not game.has(part.needs):
        game.announce(thing, "door.locked", needs=part.needs)
        return
    game.assume(doubt)
    game.emit("lifted", thing)
    game.emit("thrown", thing)
    if thing.parts.health and leaves_drops:
        game.kill(thing, PLAYER, thing.parts.health.most)
    else:
        game.lose(thing)


def _affects(thing: SolverEntity, target: SolverEntity) -> bool:
    return any(targets.is_affected(target, x.damage, x.kind) for x in (thing.parts.liftable, thing.parts.blast) if x)


def _throws_at(scene: SolverScene, missiles: list[SolverEntity], target: SolverEntity) -> Iterator[PlayerAction]:
    """The nearest are tried for a tour. Any other may do too, and any number of times, since it may come back."""
    kind = "fight" if target.parts.health else "strike"
    in_order = sorted(missiles, key=lambda each: each.box.distance(target.box))
    for thing in in_order[:_MOST_MISSILES_TRIED]:
        doubt = scene.assume(f"the player may be unable to throw {thing.title} at {target.title}", target)
        if (steps := _steps(thing, target)) and thing.parts.liftable:
            reach = Reach(max(thing.parts.liftable.range - 1, _BESIDE.ahead), sideways=0)
            yield PlayerAction(kind, scene.id, partial(_throw, thing, target, doubt), steps, target, reach)
    lucky = scene.assume(f"something that is thrown may hit {target.title}", target, Chance.UNLIKELY)
    for thing in {id(each.parts.liftable): each for each in in_order}.values():
        assert thing.parts.liftable
        reach = Reach(thing.parts.liftable.range + 2 * max(thing.box[2:]) + 1)
        steps = (f"fight {target.tour_name}",) if target.parts.health else None
        for is_lethal in (True, False) if target.parts.health else (True,):
            yield PlayerAction(kind, scene.id, partial(_hit, thing, target, lucky, is_lethal), steps, target, reach)


def _damage(thing: SolverEntity, target: SolverEntity) -> int:
    sources = (each for each in (thing.parts.liftable, thing.parts.blast) if each)
    health = target.parts.health
    return max(health.suffered(each.damage, each.kind) for each in sources) if health else 0


def _steps(thing: SolverEntity, target: SolverEntity) -> tuple[str, ...] | None:
    """None if one throw is not enough."""
    if target.parts.harvest or (target.parts.health and _damage(thing, target) < target.parts.health.most):
        return None
    return f"lift {thing.tour_name}", f"throw at {targets.aim_at(target)}"


def _throw(thing: SolverEntity, target: SolverEntity, doubt: Assumption, game: RuleInterpreter) -> None:
    require(game.is_active(target) and thing.parts.liftable and game.has(thing.parts.liftable.needs))
    _lift(thing, doubt, True, game)
    targets.finish(target, _damage(thing, target), game)


def _hit(thing: SolverEntity, target: SolverEntity, why: Assumption, is_lethal: bool, game: RuleInterpreter) -> None:
    require(thing.parts.liftable and game.has(thing.parts.liftable.needs))
    game.assume(why)
    if is_lethal or targets.is_struck(target):
        targets.finish(target, _damage(thing, target) * is_lethal, game)
    else:
        require(target.parts.health and _damage(thing, target) < target.parts.health.most)
        targets.wound(target, _damage(thing, target), game)


def _blast(keg: SolverEntity, target: SolverEntity, why: Assumption, game: RuleInterpreter) -> None:
    blast, health = keg.parts.blast, target.parts.health
    assert blast
    require(not game.exists(keg))
    game.assume(why)
    targets.finish(target, health.suffered(blast.damage, blast.kind) if health else 0, game)
