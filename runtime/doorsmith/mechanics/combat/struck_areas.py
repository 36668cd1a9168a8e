"""Telling the scenery where blows, shots and blasts land."""

from collections.abc import Callable

from doorsmith.physics.box import Box
from doorsmith.scenes.context import RunContext

_STRUCK = "area struck"


def strike_area(context: RunContext, area: Box, kind: str | None) -> None:
    """Called for each blow and blast, and at each tick for all that is shot or thrown, whoever's it is."""
    if context.world.events.has_listeners(_STRUCK):
        context.world.events.emit(_STRUCK, area=area, kind=kind)


def on_area_struck(context: RunContext, listener: Callable[[Box, str | None], object]) -> None:
    """The listener is given the area and the kind of damage, for the rest of the run."""
    context.world.events.on(_STRUCK, lambda event: listener(event["area"], event["kind"]))
