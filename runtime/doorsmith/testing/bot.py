"""A bot that carries out a tour through the real input path."""

import ast
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress

from doorsmith.autopilot import Autopilot
from doorsmith.core.incremental import run_to_end
from doorsmith.core.input import no_such_action
from doorsmith.core.loop import TICK
from doorsmith.core.problems import InputError, Problem, suggestion
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.base.live import BotTask, NoWayError, StepError
from doorsmith.mechanics.registry import MECHANICS
from doorsmith.model.components.brain import Brain
from doorsmith.model.components.combat import Attack, Health
from doorsmith.model.logic.expressions import Expression, ExpressionError
from doorsmith.model.project.tour import AIMED_VERBS, TourStep
from doorsmith.navigation.routes import Pause, no_pause
from doorsmith.run import Run
from doorsmith.screens.item_panels import CLOSE, TabbedPanel
from doorsmith.screens.panel import Panel, entry_id
from doorsmith.testing import screen_steps

LONGEST_WAIT = 20.0
"""Real seconds that one transition may take, before an `on_scene_load` is taken never to finish."""
_MOST_MOVES_IN_A_ROW = 100
_LONGEST_FADE = 10.0
_LONGEST_CUTSCENE = 36_000

_MECHANIC_VERBS = {verb: task for mechanic in MECHANICS for verb, task in mechanic.tour_verbs.items()}

Updates = Generator[None, None, None]
"""It yields after each tick, and after each frame of a transition."""


class TourError(InputError):
    """A step failed, or the game could not go on."""

    @classmethod
    def saying(cls, message: str) -> "TourError":
        return cls(Problem("tour-failed", "", "", message))


def follow_tour(run: Run, steps: Iterable[TourStep], file: str) -> None:
    """Raises `TourError`, naming the line, at the first step that fails, and `ScriptError` if a script raises."""
    for _ in iterate_tour(run, steps, file):
        pass


def iterate_tour(
    run: Run, steps: Iterable[TourStep], file: str, pause: Pause = no_pause
) -> Generator[TourStep, None, None]:
    """As `follow_tour`, but it gives the step in hand after each tick and each frame of a transition.

    Between two items, its user may run the frames of a transition at their own pace, but no tick. `pause` is called
    often while the bot looks for a way.
    """
    where = ""
    avoided: list[Entity] = []
    foes: list[str] = []
    try:
        for step in steps:
            yield from (step for _ in _settling(run))
            where = f"line {step.line}"
            pilot = Autopilot(run.mechanics.facts, run.input, pause=pause)
            if step.verb == "avoid":
                avoided += pilot.targets(step.argument)
                continue
            if step.verb == "survive":
                foes += _creatures(pilot, step.argument)
                continue
            pilot.avoided, pilot.crosses_hazards = avoided, True
            with _surviving(run, foes), closing(_carry_out(run, step, pilot)) as updates:
                yield from (step for _ in updates)
            avoided, foes = [], []
        settle(run)
    except (TourError, ExpressionError) as error:
        raise TourError(Problem("tour-failed", file, where, str(error))) from None


def _creatures(pilot: Autopilot, name: str) -> list[str]:
    """None are left of one that has been killed."""
    found = pilot.targets(name)
    if not all(each.get(Health) and (each.get(Brain) or each.get(Attack)) for each in found):
        raise TourError.saying(f"{name!r} is not a creature with health, so there is no fight with it to survive")
    return [each.id for each in found]


@contextmanager
def _surviving(run: Run, foes: list[str]) -> Iterator[None]:
    for foe in foes:
        run.command("survive", foe)
    try:
        yield
    finally:
        if foes and run.context.player.alive:
            run.command("survive")


def _carry_out(run: Run, step: TourStep, pilot: Autopilot) -> Updates:
    if step.verb == "choose":
        yield from _choose(run, step.argument)
        return
    if step.verb in ("buy", "sell", "close"):
        yield from _work_screen(run, step)
        return
    # Keys and waits go to whatever is showing, so that a tour can stop in the middle of a cutscene or a dialogue.
    walks = step.verb in ("goto", "use", *_MECHANIC_VERBS)
    if walks:
        yield from _wait_for_control(run)
    for _ in _task(run, step, pilot):
        if walks and run.context.covered:  # or else the story has been skipped, and the player has control
            yield from _wait_for_control(run)
        yield from _stepping(run)
        if walks and (run.context.covered or run.mechanics.player_is_held):
            yield from _skip_story(run)


def _work_screen(run: Run, step: TourStep) -> Updates:
    yield from _skip_story(run)
    is_trade = step.verb != "close"
    try:
        for _ in (
            screen_steps.trade(run, step.verb, step.argument) if is_trade else screen_steps.close(run, step.argument)
        ):
            yield from _stepping(run)
    except StepError as error:
        raise TourError.saying(str(error)) from None


def expect(run: Run, condition: str) -> None:
    """Raises `TourError`, with the values that it reads, if the condition is false; or `ExpressionError`."""
    if not run.context.evaluate(condition):
        raise TourError.saying(f"expected {condition}, but {_values_in(run, condition) or 'it is false'}")


def _values_in(run: Run, condition: str) -> str:
    expression = Expression(condition)
    spans = sorted(expression.span(node) for node in ast.walk(expression.tree) if isinstance(node, ast.Call))
    values = []
    for call in dict.fromkeys(expression.text[start:end] for start, end in spans):
        with suppress(ExpressionError):  # one that `and` or `or` passed over may have no value
            value = run.context.evaluate(call)
            values.append(f"{call} is {str(value).lower() if isinstance(value, bool) else repr(value)}")
    return ", ".join(values)


def step_once(run: Run) -> None:
    """One tick, and then any transition that it began. Raises `TourError` if the run is paused."""
    run_to_end(_stepping(run))


def settle(run: Run) -> None:
    """Let transitions, saves and loads run to their end. It takes no ticks. Raises `TourError` if they never end."""
    run_to_end(_settling(run))


def _stepping(run: Run) -> Updates:
    if run.paused:
        raise TourError.saying("the run is paused")
    run.frame(TICK)
    yield
    if run.holding or run.saving.busy:
        yield from _settling(run)


def _settling(run: Run) -> Updates:
    director = run.director
    deadline = time.monotonic() + LONGEST_WAIT
    transitions_begun = run.director.transitions_begun
    while run.holding or run.saving.busy:
        if run.paused or run.failure:
            raise TourError.saying(
                f"{director.transition.destination} could not be loaded: {run.failure}"
                if run.failure
                else "the run is paused"
            )
        if director.transitions_begun > transitions_begun + _MOST_MOVES_IN_A_ROW:
            raise TourError.saying(f"the game changed scene {_MOST_MOVES_IN_A_ROW} times in a row, and never stopped")
        if time.monotonic() > deadline:
            raise TourError.saying(
                f"{director.transition.destination} was still loading after {LONGEST_WAIT:.0f} seconds"
            )
        progress = (director.transition.progress, director.transition.darkness)
        run.frame(_LONGEST_FADE if run.holding else 0)
        if progress == (director.transition.progress, director.transition.darkness):
            time.sleep(0.0005)  # it waits for a thread or a script
        yield


def _task(run: Run, step: TourStep, pilot: Autopilot) -> BotTask:
    if step.verb == "wait":
        yield from (None for _ in range(int(step.argument)))
    elif step.verb == "expect":
        expect(run, step.argument)
    elif step.verb in ("save", "load"):
        outcome = run.command("save" if step.verb == "save" else "load", step.argument)
        settle(run)
        if outcome and (error := outcome.exception(0)):
            raise TourError.saying(str(error))
    elif step.verb == "hold":
        yield from _hold(run, *step.parts)
    else:
        yield from _walk(run, step, pilot)


def _hold(run: Run, keys: str, ticks: str) -> BotTask:
    actions = keys.split("+")
    if unknown := [action for action in actions if action not in run.input.actions]:
        raise TourError.saying(no_such_action(unknown[0], run.input.actions))
    for action in actions:
        run.input.press(action)
    try:
        yield from (None for _ in range(int(ticks)))
    finally:
        for action in actions:
            run.input.release(action)


def _walk(run: Run, step: TourStep, pilot: Autopilot) -> BotTask:
    context = run.context
    scene = run.context.scene
    name = step.target
    target = context.target(name) or next(iter(pilot.targets(name)), None) or (step.point and Vec(*step.point))
    if target is None:
        hint = suggestion(name, [*scene.places, *(entity.id for entity in context.world)])
        raise TourError.saying(f"{scene.name} has no place or live entity {name!r}{hint}")
    try:
        if step.verb == "goto":
            yield from pilot.approach(target) if isinstance(target, Entity) else pilot.walk_to(target)
        elif step.verb in AIMED_VERBS:
            yield from _MECHANIC_VERBS[step.verb](pilot, step)
        elif not isinstance(target, Entity):
            raise TourError.saying(f"{name!r} is a place, so it cannot be used; write 'goto {name}'")
        else:
            yield from pilot.use(target) if step.verb == "use" else _MECHANIC_VERBS[step.verb](pilot, step)
    except StepError as error:
        raise TourError.saying(str(error)) from None
    except NoWayError:
        x, y = context.player.position
        raise TourError.saying(f"there is no way to {name!r} from ({x:.4g}, {y:.4g}) in {scene.name}") from None


def _skip_story(run: Run) -> Updates:
    """Read dialogue up to its end or a choice, and sit through cutscenes and deaths."""
    for _ in range(_LONGEST_CUTSCENE):
        top = run.context.stack.top
        if isinstance(top, Panel) and top.kind == "talk" and not top.entries:
            run.input.click("")
        elif run.context.covered or not run.mechanics.player_is_held:
            return
        yield from _stepping(run)
    raise TourError.saying("a dialogue or a cutscene went on for ten minutes, and never ended")


def _wait_for_control(run: Run) -> Updates:
    """Raises `TourError` if the player cannot act."""
    yield from _skip_story(run)
    top = run.context.stack.top
    if isinstance(top, TabbedPanel):
        run.input.click(CLOSE)
        yield from _stepping(run)
        yield from _wait_for_control(run)
    elif isinstance(top, Panel) and top.kind == "ending":
        yield from _choose(run, "1")
        if isinstance(run.context.stack.top, TabbedPanel):  # the shop in which the game was won
            yield from _wait_for_control(run)
    elif isinstance(top, Panel) and top.kind == "game over":
        raise TourError.saying("the game is over")
    elif isinstance(top, Panel):
        raise TourError.saying(f"a choice is waiting; add a 'choose' step for one of {_offered(top)}")


def _choose(run: Run, answer: str) -> Updates:
    yield from _skip_story(run)
    if not isinstance(top := run.context.stack.top, Panel):
        raise TourError.saying("there is nothing to choose from")
    words = answer.strip("'\"").casefold()
    by_number = [index for index in range(len(top.entries)) if words == str(index + 1)]
    fitting = by_number or [index for index, entry in enumerate(top.entries) if words in entry.text.casefold()]
    if not fitting:
        raise TourError.saying(f"{answer!r} is not among the choices, which are {_offered(top)}")
    if not (enabled := [index for index in fitting if top.entries[index].enabled]):
        raise TourError.saying(f"the choice {top.entries[fitting[0]].text!r} is greyed, so it cannot be picked")
    run.input.click(entry_id(enabled[0]))
    yield from _stepping(run)
    yield from _skip_story(run)


def _offered(panel: Panel) -> str:
    return ", ".join(repr(entry.text) for entry in panel.entries)
