"""Which part of the scene is in view. It is presentation, not state."""

import math

from doorsmith.physics.box import Point

_EASE_SECONDS = 0.11


class Camera:
    """Follows a point with a little lag, and stays inside the scene."""

    def __init__(self) -> None:
        self._focus: Point = (0.0, 0.0)

    def jump(self, point: Point) -> None:
        self._focus = point

    def follow(self, point: Point, seconds: float) -> None:
        share = 1 - math.exp(-seconds / _EASE_SECONDS)
        x, y = self._focus
        self._focus = (x + (point[0] - x) * share, y + (point[1] - y) * share)

    def centre(self, view: Point, scene: Point) -> Point:
        """The middle of a view of this size, in a scene of that size. A scene smaller than the view is centred."""
        x, y = (
            whole / 2 if seen >= whole else min(max(focus, seen / 2), whole - seen / 2)
            for focus, seen, whole in zip(self._focus, view, scene, strict=True)
        )
        return x, y
