"""All that can happen in a scene, each as a function on the interpreter."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from doorsmith.mechanics.combat.checkpoint import CHECKPOINT_REACH
from doorsmith.mechanics.interaction import REACH
from doorsmith.model.scene.solver_hints import Passage
from doorsmith.physics.box import Point
from doorsmith_editor.solver.actions import interactions
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.arrivals import OpenPage
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.facts import Fact, FactTable
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.lattice import Reach

Effect = Callable[[RuleInterpreter], object]
USE = Reach(REACH)
_CHECKPOINT = Reach(CHECKPOINT_REACH - 1e-3)
_TOUCH_REACH = Reach(0.009, sideways=0)
_GRID_BUMP = Reach(0.499, sideways=0)


@dataclass(eq=False)
class PlayerAction:
    """Something that the player does, or, if it is `automatic`, that can happen without their choosing it."""

    kind: str
    scene: str
    run: Effect
    steps: tuple[str, ...] | None
    """For a tour. None if the bot cannot do it."""
    entity: SolverEntity | None = None
    reach: Reach | None = None
    """How near to the entity the player must be. With no reach and no `point`, they can be anywhere in the scene."""
    far_reach: tuple[Reach, Assumption] | None = None
    """From how far it might also work."""
    point: Point | None = None
    automatic: Assumption | None = None
    """While it can happen, no other step in the scene is proven. This says why."""
    note: str = ""
    """What is trusted here, for the verdict to name."""
    destination: str | None = None
    """The place to which a designer's note takes the player."""
    input_action: str | None = None
    """The one that is pressed or released."""
    abilities: frozenset[str] = frozenset()
    """The gated ones that it takes."""
    sets_off: tuple[SolverEntity, ...] = ()
    """The triggers that lie on its way."""


def actions_in(world: SolverWorld, facts: FactTable, scene: SolverScene) -> Iterator[PlayerAction]:
    """All but fights, blocks, walks and presses."""
    for entity in scene.entities.values():
        for action in _on_entity(scene, entity):
            yield from with_mobility(world, scene, action)
        yield from _of_brain(facts, scene, entity)
    for passage in scene.model.solver.passages if scene.model.solver else ():
        yield from _passages(scene, passage)
    for name, seconds in facts.timers.items():
        race = Assumption(f"The timer {name!r} may run out before the player is ready.", scene.id)
        yield PlayerAction(
            "timer", scene.id, partial(_expire_timer, name), (f"wait {round(seconds * 60) + 1}",), automatic=race
        )


def continuations(world: SolverWorld, facts: FactTable, cursor: Fact) -> Iterator[PlayerAction]:
    """Going on with a timeline that was left unfinished."""
    if cursor[0] == "timeline":
        text = f"The timeline {cursor[2]!r} goes on by itself, and may cross the player's plans or hold them."
        if not cursor[2]:  # the proof tells one from another by this text
            whose = f", for {cursor[3]!r}," if cursor[3] else ""
            text = f"The wait in {facts.waiting_lists[cursor[4]].title}{whose} may end before the player is ready."
        for scene in [world.scenes[cursor[1]]] if cursor[1] else world.scenes.values():
            resume = partial(RuleInterpreter.resume_timeline, cursor=cursor)
            yield PlayerAction("timeline", scene.id, resume, (), automatic=Assumption(text, scene.id))


def answer_action(page: OpenPage) -> PlayerAction:
    run = partial(RuleInterpreter.answer, page=page)
    return PlayerAction("answer", page.speaker.scene, run, (), page.speaker)


def with_mobility(world: SolverWorld, scene: SolverScene, action: PlayerAction) -> Iterator[PlayerAction]:
    """An action on an entity that moves is tried near where that was placed, and also from anywhere."""
    entity = action.entity
    if entity is None or not entity.is_mobile:
        yield action
        return
    astray = scene.assume(f"{entity.title} moves, so it may be out of the player's reach", entity)
    is_chased = action.kind == "fight" or (entity.spawned and entity.parts.pickup and not entity.walks)
    at_home = None if is_chased and _stays_in_reach(world, scene, entity) else astray
    afar = scene.assume(f"{entity.title} moves, so it may come within the player's reach", entity, Chance.UNLIKELY)

    def near_home(game: RuleInterpreter) -> None:
        game.assume(at_home if at_home and (entity.roams or game.read("moved", entity)) else None)
        action.run(game)

    def anywhere(game: RuleInterpreter) -> None:
        require(entity.roams or game.read("moved", entity))
        game.assume(afar)
        action.run(game)

    bumps = action.kind == "touch" and entity in scene.sensors
    race = scene.assume(f"{entity.title} moves, so the player may touch it unawares", entity) if bumps else None
    yield replace(action, run=near_home)
    yield replace(action, run=anywhere, reach=None, far_reach=None, automatic=race)


def recorded_steps(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.replace("\n", ";").split(";"))))


def _stays_in_reach(world: SolverWorld, scene: SolverScene, entity: SolverEntity) -> bool:
    """Whether walls keep it in its room, and no gate can shut between it and the player."""
    body = entity.parts.body
    others = (each for each in scene.entities.values() if world.can_block(each))
    has_gates = any(not (each.constant or each.roams or each.parts.health) for each in others)
    states = entity.parts.brain.states if entity.parts.brain else ()
    # No gate stops one that is not solid.
    comes_back = body and not body.solid and any(each.acts in ("chase", "patrol") for each in states)
    is_walled_in = entity.has_home and body is not None and (body.mask is None or "walls" in body.mask)
    return is_walled_in and bool(comes_back or not has_gates)


def _on_entity(scene: SolverScene, entity: SolverEntity) -> Iterator[PlayerAction]:
    parts = entity.parts
    name = entity.tour_name
    is_usable = "use" in entity.triggers
    if is_usable or scene.has_listener(entity, "use"):
        yield PlayerAction("use", scene.id, partial(interactions.use, entity), (f"use {name}",), entity, USE)
    if "touch" in entity.triggers or entity in scene.sensors:
        # The bot uses a thing if it can, and only otherwise touches it.
        steps = None if is_usable else (f"use {name}",)
        touch = PlayerAction(
            "touch", scene.id, partial(interactions.touch_and_leave, entity), steps, entity, _TOUCH_REACH
        )
        if scene.model.movement == "grid" and (entity.is_solid or _is_in_a_wall(scene, entity)):
            touch.reach = _GRID_BUMP
        elif scene.model.movement == "grid":
            bump = scene.assume(f"{entity.title} may be touched by bumping into its cell", entity, Chance.UNLIKELY)
            touch.far_reach = _GRID_BUMP, bump
        yield touch
    if parts.checkpoint:
        arrive = partial(interactions.reach_checkpoint, entity)
        yield PlayerAction("checkpoint", scene.id, arrive, (f"use {name}",), entity, _CHECKPOINT)
    if parts.harvest:
        yield PlayerAction(
            "harvest", scene.id, partial(interactions.harvest, entity), (f"harvest {name}",), entity, USE
        )


def _is_in_a_wall(scene: SolverScene, entity: SolverEntity) -> bool:
    (height, width), (x, y) = scene.walls.shape, entity.box[:2]
    return not (0 <= x < width and 0 <= y < height) or bool(scene.walls[int(y), int(x)])


def _of_brain(facts: FactTable, scene: SolverScene, entity: SolverEntity) -> Iterator[PlayerAction]:
    acts = scene.assume(f"the brain of {entity.title} runs actions at times of its own", entity, Chance.UNLIKELY)

    def run(index: int, game: RuleInterpreter) -> None:
        assert entity.parts.brain is not None
        require(game.is_active(entity))
        game.assume(acts)
        game.run(entity.parts.brain.states[index].do, entity)

    for index, state in enumerate(entity.parts.brain.states if entity.parts.brain else ()):
        if not all(map(facts.is_cosmetic, state.do)):
            yield PlayerAction("brain", scene.id, partial(run, index), ("wait 120",), entity, automatic=acts)


def _passages(scene: SolverScene, passage: Passage) -> Iterator[PlayerAction]:
    def run(end: str, game: RuleInterpreter) -> None:
        require(game.has(passage.needs) and game.holds(passage.when))
        game.place_player(scene.model.places[end])

    ways = [(passage.start, passage.end, passage.input), (passage.end, passage.start, None)][: 1 + passage.both_ways]
    for start, end, recorded in ways:
        if start in scene.model.places and end in scene.model.places:
            steps = (f"goto {start}", *recorded_steps(recorded or ""), f"goto {end}")
            note = f"the way from {start!r} to {end!r} is trusted to be open as its note says"
            point = scene.model.places[start]
            yield PlayerAction("passage", scene.id, partial(run, end), steps, point=point, note=note, destination=end)


def _expire_timer(name: str, game: RuleInterpreter) -> None:
    require(game.memory.read(("timer", name)))
    game.memory.write(("timer", name), False)
    game.emit("timer", timer=name)
