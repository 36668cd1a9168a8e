"""Walking to a spot or a thing that the player clicks."""

from collections.abc import Iterable

from doorsmith.autopilot import Autopilot
from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.interaction import responds_to
from doorsmith.presentation.geometry import Point
from doorsmith.run import Run

_MAX_SEARCH_STEPS = 1500  # so that a click on a place out of reach does not freeze the game


def walk_to_click(run: Run, point: Point, clicked: Iterable[Entity]) -> None:
    """Go and use the first clicked entity that can be used or touched, or else go to the point, which is in tiles."""
    facts = run.mechanics.facts
    target = next((each for each in clicked if any(responds_to(facts, each, way) for way in ("use", "touch"))), None)
    autopilot = Autopilot(facts, run.input, most_tries=_MAX_SEARCH_STEPS)
    run.bot_task = autopilot.walk_to(point) if target is None else autopilot.use(target)
