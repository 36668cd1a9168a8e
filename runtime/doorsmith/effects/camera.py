"""The camera: which part of the scene is in view."""

import math

from doorsmith.physics.box import Point

_EASE_SECONDS = 0.11


class Camera:
    """Follows a point with a little lag, and stays inside the scene. It counts in tiles."""

    def __init__(self) -> None:
        self._focus: Point = (0.0, 0.0)

    def jump(self, point: Point) -> None:
        self._focus = point

    def follow(self, point: Point, seconds: float) -> None:
        fraction = 1 - math.exp(-seconds / _EASE_SECONDS)
        x, y = self._focus
        self._focus = (x + (point[0] - x) * fraction, y + (point[1] - y) * fraction)

    def centre(self, view: Point, scene: Point) -> Point:
        """The middle of a view of this size, in a scene of that size. A scene smaller than the view is centred."""
        x, y = (
            scene_side / 2 if view_side >= scene_side else min(max(focus, view_side / 2), scene_side - view_side / 2)
            for focus, view_side, scene_side in zip(self._focus, view, scene, strict=True)
        )
        return x, y
