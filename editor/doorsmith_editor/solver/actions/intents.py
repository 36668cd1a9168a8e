"""A designer's intents, as conditions that the solver can try."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from doorsmith.banks.build import Build
from doorsmith_editor.solver.actions.player_actions import USE, PlayerAction, with_mobility
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.titles import in_words, with_article
from doorsmith_editor.solver.model.world import SolverWorld


class Subject(NamedTuple):
    """What an intent is about: an item, or else a scene or an entity in it."""

    scene: str | None = None
    entity: str | None = None
    item: str | None = None


class StatedIntent(NamedTuple):
    subject: Subject
    number: int
    """Its index among the intents of its scene or item."""
    title: str
    """Of the subject."""
    need: str
    """The title of the item or the ability."""
    reaching: str
    """An expression that is true once the player has got to the subject."""
    having: str
    """An expression that is true while they have what it needs."""
    tests: tuple[PlayerAction, PlayerAction]
    """The first can be done where `reaching` is true and `having` is not, and the second where `having` is."""
    visits: tuple[PlayerAction, ...] = ()
    """Going up to the entity, if that leaves no other trace."""


def has_intents(build: Build) -> bool:
    notes = (entry.load().scene.solver for entry in build.banks)
    return any(item.solver for item in build.game.items.values()) or any(each and each.intents for each in notes)


def stated_intents(world: SolverWorld) -> Iterator[StatedIntent]:
    start = next(iter(world.scenes))
    stated = [(Subject(item=name), *each) for name, item in world.game.items.items() for each in enumerate(item.solver)]
    for scene in world.scenes.values():
        intents = scene.model.solver.intents if scene.model.solver else ()
        stated += ((Subject(scene.id, intent.entity), number, intent) for number, intent in enumerate(intents))
    for subject, number, intent in stated:
        needs = {with_article(world.item_title(intent.needs)): f"has({intent.needs!r})"} if intent.needs else {}
        if intent.ability:
            ability = getattr(world.player.abilities, intent.ability, None)
            needs[f"the {in_words(intent.ability)}"] = (ability.when or "True") if ability else "False"
        title, reaching, visits = _subject(world, subject)
        for need, having in needs.items():
            test = partial(PlayerAction, "goal", subject.scene or start, steps=())
            tests = test(partial(_holds, f"({reaching}) and not ({having})")), test(partial(_holds, having))
            yield StatedIntent(subject, number, title, need, reaching, having, tests, visits)


def _subject(world: SolverWorld, subject: Subject) -> tuple[str, str, tuple[PlayerAction, ...]]:
    if subject.scene is None:
        return with_article(world.item_title(subject.item or "")), f"has({subject.item!r})", ()
    scene = world.scenes[subject.scene]
    here = f"scene() == {scene.id!r}"
    if subject.entity is None:
        return scene.model.title, here, ()
    entities = scene.named(subject.entity)
    title = entities[0].title if len(entities) == 1 else with_article(in_words(subject.entity))
    title += f" in {scene.model.title}"
    if entities and all(not each.spawned and (each.parts.pickup or each.parts.health) for each in entities):
        return title, f"{here} and ({' or '.join(f'not alive({each.id!r})' for each in entities)})", ()
    latch = f"intent:{scene.id}/{subject.entity}"
    return title, f"latch({latch!r})", tuple(_visits(world, scene, subject.entity, latch))


def _visits(world: SolverWorld, scene: SolverScene, name: str, latch: str) -> Iterator[PlayerAction]:
    if point := scene.model.places.get(name):
        yield PlayerAction("visit", scene.id, partial(_visit, None, latch), (f"goto {name}",), point=point)
    for entity in scene.named(name):
        run = partial(_visit, entity, latch)
        action = PlayerAction("visit", scene.id, run, (f"goto {entity.tour_name}",), entity, USE)
        yield from with_mobility(world, scene, action)


def _visit(entity: SolverEntity | None, latch: str, game: RuleInterpreter) -> None:
    require(entity is None or game.is_active(entity))
    game.memory.write(("latch", latch), True)


def _holds(condition: str, game: RuleInterpreter) -> None:
    require(game.holds(condition, game.world.player_entity))
