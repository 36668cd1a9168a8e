"""The path component: a route that is drawn on the canvas."""

from typing import Annotated, Literal

from pydantic import Field

from doorsmith.model.schema.base import Model, Point

MOST_POINTS = 256


class DrawnPath(Model):
    """A route that begins where the entity does. Draw it with the path tool; a mover follows it."""

    points: Annotated[tuple[Point, ...], Field(max_length=MOST_POINTS)] = ()
    """The corners after the start, each in tiles from the start."""
    ends: Literal["reverse", "loop", "stop"] = "reverse"
    """At the last point: come back the same way, go straight on to the start, or stay."""

    @property
    def corners(self) -> tuple[tuple[float, float], ...]:
        """One trip, from the start. A loop ends at the start too."""
        return ((0.0, 0.0), *self.points, *([(0.0, 0.0)] if self.ends == "loop" else []))
