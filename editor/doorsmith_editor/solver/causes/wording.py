"""Naming facts, and the things that they keep shut."""

import math
import re

from doorsmith.model.components.switches import own_latch
from doorsmith_editor.solver.causes.ways import Need, Way
from doorsmith_editor.solver.model.entities import SolverEntity
from doorsmith_editor.solver.model.facts import Fact
from doorsmith_editor.solver.model.titles import in_words, mentions, sentence, with_article
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.report.verdict import Remark


def remark(text: str, entity: SolverEntity | None) -> Remark:
    return Remark(
        sentence(text), entity.scene if entity else None, entity.id if entity and not entity.spawned else None
    )


def placed(world: SolverWorld, entity: SolverEntity) -> str:
    return f"{entity.title} in {world.title(entity.scene)}"


def entity_of(world: SolverWorld, fact: Fact) -> SolverEntity | None:
    """The one that a fact is about, or the switch that sets it."""
    if fact[0] == "latch":
        switches = ((each, each.parts.switch or each.parts.plate) for each in world.entities())
        return next((each for each, part in switches if part and own_latch(each.scene, each.id, part) == fact[1]), None)
    if len(fact) < 3 or fact[1] not in world.scenes:
        return None
    return next(iter(world.scenes[fact[1]].named(fact[2])), None)


def named(world: SolverWorld, need: Need) -> str:
    """As in "the goal needs …"."""
    fact, value = need
    entity = entity_of(world, fact)
    match fact:
        case ("item", name):
            title = with_article(world.item_title(name))
            return title if value == 1 else f"{value} of {title}" if value else f"the player to be rid of {title}"
        case ("latch", name) if name.removeprefix("scene:") in world.scenes and ":" in name:
            return f"a visit to {world.title(name.removeprefix('scene:'))}"
        case ("latch", name):
            return f"{placed(world, entity) if entity else f'the latch {name!r}'}{'' if value else ' to be off'}"
        case ("variable", name):
            return f"another value of the variable {name!r}"
        case ("won",):
            return "a win action"
    if entity is None:
        return f"the {fact[0]} {in_words(fact[-1])!r}"
    gone = "beaten" if entity.parts.health else "taken" if entity.parts.pickup else "gone"
    states = {"gone": gone, "population": gone, "spawned": "there", "off": f"switched {'off' if value else 'on'}"}
    states |= {"loaded": "weighed down", "pressed": "stood on"}
    return f"{placed(world, entity)} to be {states.get(fact[0], 'used')}"


def obstacle(world: SolverWorld, way: Way, fact: Fact) -> SolverEntity | None:
    """The door, gate or other thing that holds a way shut for want of a fact. None for a jump, and for the goal."""
    action = way.option.action
    abilities = dict(world.player.abilities or ())
    if action.kind == "goal" or any(mentions(abilities[name].when, fact[-1]) for name in action.abilities):
        return None
    entity = action.entity
    if entity and (door := entity.parts.door) and (door.needs == fact[-1] or mentions(door.when, fact[-1])):
        return entity
    subject = entity_of(world, fact) if fact[0] != "latch" else None
    others = list(world.scenes[action.scene].entities.values())
    gates = [
        each
        for each in others
        if (follow := each.parts.follow)
        if follow.latch == fact[-1] or mentions(follow.when, fact[-1]) or (follow.cleared and subject in others)
    ]
    near = (entity or subject or entity_of(world, fact) or world.player_entity).box
    gate = min(gates, key=lambda each: math.dist(each.box[:2], near[:2]), default=None)
    return gate or (subject if action.kind == "walk" and subject in others else entity)


def need_of(world: SolverWorld, way: Way, need: Need) -> Remark:
    """One link of the chain from the goal to the cause."""
    action = way.option.action
    wanted = named(world, need)
    if action.kind == "goal":
        return remark(f"the goal needs {wanted}", None)
    thing = obstacle(world, way, need[0])
    if thing and thing is entity_of(world, need[0]):
        in_the_way = f"{placed(world, thing)} {'are' if is_plural(thing) else 'is'} in the way"
        if need[0][0] == "spawned":
            return remark(f"{placed(world, thing)} has to appear first", thing)
        return remark(in_the_way if action.kind == "walk" else f"it takes {wanted}", thing)
    if thing:
        return remark(f"{placed(world, thing)} {'need' if is_plural(thing) else 'needs'} {wanted}", thing)
    if action.kind not in ("walk", "landing") and action.entity is None:
        return remark(f"that takes {wanted}", None)._replace(scene=action.scene)
    goal = f"to {action.entity.title}" if action.entity else "on"
    text = f"in {world.title(action.scene)}, the way {goal} takes {wanted}"
    return remark(text, action.entity)._replace(scene=action.scene)


def is_plural(entity: SolverEntity) -> bool:
    """A guess, for such as bars and spikes."""
    return not (entity.parts.door or entity.parts.health) and bool(re.fullmatch(r"the .*[^su]s( at .*)?", entity.title))
