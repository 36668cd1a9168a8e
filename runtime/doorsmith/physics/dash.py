"""The timing of a dash, and dashing as seen from above."""

import math
from typing import NamedTuple

from doorsmith.core.input import DASH, Controls
from doorsmith.core.loop import TICK
from doorsmith.model.components.abilities import Dash
from doorsmith.model.schema.base import DIRECTIONS, Facing


class TopDownDash(NamedTuple):
    vx: float
    vy: float
    ticks: int
    """Those that are left, this one included."""
    rest: int
    """Ticks after those, until the next may begin."""


def dash_ticks(dash: Dash) -> int:
    return max(math.ceil(dash.distance / (dash.speed * TICK) - 1e-6), 1)


def dash_speed(dash: Dash) -> float:
    """A little under its own, so that whole ticks cover its distance."""
    return dash.distance / (dash_ticks(dash) * TICK)


def rest_ticks(dash: Dash) -> int:
    return round(dash.rest / TICK)


def next_dash(state: TopDownDash | None, controls: Controls, facing: Facing, dash: Dash | None) -> TopDownDash | None:
    """One tick. It goes the way of the stick, or else straight ahead. None once it has rested."""
    if state and state.ticks:
        return state._replace(ticks=state.ticks - 1)
    if state and state.rest > 1:
        return state._replace(rest=state.rest - 1)
    if dash is None or DASH not in controls.pressed:
        return None
    x, y = controls.move if any(controls.move) else DIRECTIONS[facing]
    scale = dash_speed(dash) / max(math.sqrt(x * x + y * y), 1e-9)
    return TopDownDash(x * scale + 0.0, y * scale + 0.0, dash_ticks(dash), rest_ticks(dash))
