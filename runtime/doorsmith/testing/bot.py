"""A bot that carries out a tour through the real input path."""

import time
from collections.abc import Iterable
from concurrent.futures import Future

from doorsmith.core.loop import TICK
from doorsmith.core.problems import InputError, Problem, suggestion
from doorsmith.ecs.entity import Entity
from doorsmith.kits.autopilot import Autopilot, Errand, NoWayError
from doorsmith.model.expressions import ExpressionError
from doorsmith.model.tour import Step
from doorsmith.run import Run

LONGEST_WAIT = 20.0
"""Real seconds that one transition may take, before an `on_scene_load` is taken never to finish."""
_MOST_MOVES_IN_A_ROW = 100
_LONGEST_FADE = 10.0


class TourError(InputError):
    """A step failed, or the game could not go on."""

    @classmethod
    def saying(cls, message: str) -> "TourError":
        return cls(Problem("tour-failed", "", "", message))


def follow_tour(run: Run, steps: Iterable[Step], file: str) -> None:
    """Raises `TourError`, naming the line, at the first step that fails, and `ScriptError` if a script raises."""
    where = ""
    try:
        settle(run)
        for step in steps:
            where = f"line {step.line}"
            for _ in _errand(run, step):
                step_once(run)
    except (TourError, ExpressionError) as error:
        raise TourError(Problem("tour-failed", file, where, str(error))) from None


def step_once(run: Run) -> None:
    """One tick, and then any transition that it began. Raises `TourError` if the run is paused."""
    if run.paused:
        raise TourError.saying("the run is paused")
    run.frame(TICK)
    settle(run)


def settle(run: Run) -> None:
    """Let transitions, saves and loads run to their end. It takes no ticks. Raises `TourError` if they never end."""
    director, deadline, journeys = run.director, time.monotonic() + LONGEST_WAIT, run.director.journeys
    while run.holding or run.saving.busy:
        if run.paused or run.failure:
            raise TourError.saying(
                f"{director.curtain.destination} could not be loaded: {run.failure}"
                if run.failure
                else "the run is paused"
            )
        if director.journeys > journeys + _MOST_MOVES_IN_A_ROW:
            raise TourError.saying(f"the game changed scene {_MOST_MOVES_IN_A_ROW} times in a row, and never stopped")
        if time.monotonic() > deadline:
            raise TourError.saying(f"{director.curtain.destination} was still loading after {LONGEST_WAIT:.0f} seconds")
        progress = (director.curtain.progress, director.curtain.darkness)
        run.frame(_LONGEST_FADE if run.holding else 0)
        if progress == (director.curtain.progress, director.curtain.darkness):
            time.sleep(0.0005)  # it waits for a thread or a script


def _errand(run: Run, step: Step) -> Errand:
    if step.verb == "wait":
        yield from (None for _ in range(int(step.argument)))
    elif step.verb == "expect":
        if not run.stage.evaluate(step.argument):
            raise TourError.saying(f"expected {step.argument}, but it is false")
    elif step.verb in ("save", "load"):
        outcome: Future[None] = getattr(run.game, step.verb)(step.argument)
        settle(run)
        if error := outcome.exception(0):
            raise TourError.saying(str(error))
    else:
        yield from _walk(run, step)


def _walk(run: Run, step: Step) -> Errand:
    stage, pilot = run.stage, Autopilot(run.stage, run.input)
    scene, target = stage.scene, stage.target(step.argument)
    if target is None:
        hint = suggestion(step.argument, [*scene.places, *(entity.id for entity in stage.world)])
        raise TourError.saying(f"{scene.name} has no place or live entity {step.argument!r}{hint}")
    try:
        if isinstance(target, Entity):
            yield from pilot.use(target) if step.verb == "use" else pilot.approach(target)
        elif step.verb == "goto":
            yield from pilot.walk_to(target)
        else:
            raise TourError.saying(f"{step.argument!r} is a place, so it cannot be used; write 'goto {step.argument}'")
    except NoWayError:
        x, y = stage.player.position
        raise TourError.saying(
            f"there is no way to {step.argument!r} from ({x:.4g}, {y:.4g}) in {scene.name}"
        ) from None
