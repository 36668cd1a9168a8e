"""A bot that carries out a tour through the real input path."""

from collections.abc import Iterable

from doorsmith.core.problems import InputError, Problem, suggestion
from doorsmith.ecs.entity import Entity
from doorsmith.kits.autopilot import Autopilot, Errand, NoWayError
from doorsmith.model.expressions import ExpressionError
from doorsmith.model.tour import Step
from doorsmith.run import Run

_MOST_MOVES_IN_A_ROW = 100
_LONGEST_FADE_SECONDS = 10


class _StepError(Exception):
    pass


def follow_tour(run: Run, steps: Iterable[Step], file: str) -> None:
    """Raises `InputError`, naming the line, at the first step that fails."""
    line = 1
    try:
        settle(run)
        for step in steps:
            line = step.line
            for _ in _errand(run, step):
                run.tick()
                settle(run)
    except (_StepError, ExpressionError) as error:
        raise InputError(Problem("tour-failed", file, f"line {line}", str(error))) from None


def settle(run: Run) -> None:
    """Let any transition run to its end."""
    entered = 0

    def count(_: object) -> None:
        nonlocal entered
        entered += 1

    listening = run.stage.events.on("scene.entered", count)
    try:
        while run.director.busy or run.stage.state.pending:
            if entered > _MOST_MOVES_IN_A_ROW:
                raise _StepError(f"the game changed scene {_MOST_MOVES_IN_A_ROW} times in a row, and never stopped")
            run.director.advance(_LONGEST_FADE_SECONDS)
            run.director.begin_pending()
    finally:
        listening.cancel()


def _errand(run: Run, step: Step) -> Errand:
    if step.verb == "wait":
        yield from (None for _ in range(int(step.argument)))
    elif step.verb == "expect":
        if not run.stage.evaluate(step.argument):
            raise _StepError(f"expected {step.argument}, but it is false")
    else:
        yield from _walk(run, step)


def _walk(run: Run, step: Step) -> Errand:
    stage, pilot = run.stage, Autopilot(run.stage, run.input)
    assert stage.bank is not None
    scene, target = stage.bank.scene, stage.target(step.argument)
    if target is None:
        hint = suggestion(step.argument, [*scene.places, *(entity.id for entity in stage.world)])
        raise _StepError(f"{scene.title} has no place or live entity {step.argument!r}{hint}")
    try:
        if isinstance(target, Entity):
            yield from pilot.use(target) if step.verb == "use" else pilot.approach(target)
        elif step.verb == "goto":
            yield from pilot.walk_to(target)
        else:
            raise _StepError(f"{step.argument!r} is a place, so it cannot be used; write 'goto {step.argument}'")
    except NoWayError:
        x, y = stage.player.position
        raise _StepError(f"there is no way to {step.argument!r} from ({x:.4g}, {y:.4g}) in {scene.title}") from None
