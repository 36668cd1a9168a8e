"""The camera: which part of the scene is in view. It counts in tiles, and is no part of the game's state."""

import math
from collections.abc import Callable
from typing import NamedTuple

from doorsmith.effects.flash import Flash
from doorsmith.physics.box import Box, Point

_LEAD_SECONDS = 0.45
_REFRAME_SECONDS = 0.16
_SETTLED = 0.001
_LOCK_MARGIN = 1.0
_SHAKE_TURNS = (61.0, 47.0)
"""Radians a second, across and down. They differ, so that a shake is not a line or a circle."""


class Framing(NamedTuple):
    """What a camera zone asks for."""

    bounds: Box | None = None
    """The view stays inside this, or is centred on it if it is too small. With no size, it locks the view."""
    zoom: float = 1.0


class Camera:
    """Follows a point with a little lag, eases from one framing to the next, and stays inside the scene."""

    def __init__(self) -> None:
        self.flash = Flash()
        self._focus: Point = (0.0, 0.0)
        self._lead: Point = (0.0, 0.0)
        self._weights: dict[Framing, float] = {Framing(): 1.0}
        self._shake_tiles = self._shake_left = self._shake_seconds = 0.0

    def jump(self, point: Point, lead: Point = (0.0, 0.0), framing: Framing | None = None) -> None:
        self._focus = point
        self._lead = lead
        self._weights = {framing or Framing(): 1.0}
        self._shake_left = 0.0

    def follow(self, point: Point, lead: Point, framing: Framing, lag: float, seconds: float) -> None:
        self._focus = _eased(self._focus, point, seconds, lag)
        self._lead = _eased(self._lead, lead, seconds, _LEAD_SECONDS)
        if len(self._weights) > 1 or framing not in self._weights:
            kept = math.exp(-seconds / _REFRAME_SECONDS)
            others = {each: weight * kept for each, weight in self._weights.items() if each != framing}
            self._weights = {each: weight for each, weight in others.items() if weight > _SETTLED}
            self._weights[framing] = 1 - sum(self._weights.values())

    def shake(self, tiles: float, seconds: float) -> None:
        """It dies away. A weaker shake does not cut a stronger one short."""
        if seconds and tiles >= self._shake_size():
            self._shake_tiles = tiles
            self._shake_left = self._shake_seconds = seconds

    def fade_effects(self, seconds: float) -> None:
        """Let time pass for the shake and the flash."""
        if self._shake_left:
            self._shake_left = max(0.0, self._shake_left - seconds)
        self.flash.advance(seconds)

    def scale(self, scale_at: Callable[[float], float]) -> float:
        """The scale to show the scene at, given the scale for each zoom."""
        return sum(scale_at(framing.zoom) * weight for framing, weight in self._weights.items())

    def centre(self, view: Point, scene: Point) -> Point:
        """The middle of a view of this size, in a scene of that size. A scene smaller than the view is centred."""
        x, y = (self._centre_on_axis(axis, view[axis], scene[axis]) for axis in (0, 1))
        return x, y

    def _centre_on_axis(self, axis: int, view: float, scene: float) -> float:
        wanted = self._focus[axis] + self._lead[axis]
        centre = 0.0
        for (bounds, _), weight in self._weights.items():
            framed = _clamped(wanted, view, bounds[axis], bounds[2 + axis]) if bounds else wanted
            if bounds and not bounds[2 + axis]:  # a lock gives way before the player would walk out of view
                framed = _clamped(framed, 2 * _LOCK_MARGIN, self._focus[axis], view / 2)
            centre += weight * _clamped(framed, view, scene / 2, scene / 2)
        return centre + self._shake_size() * math.cos(self._shake_left * _SHAKE_TURNS[axis])

    def _shake_size(self) -> float:
        return self._shake_left and self._shake_tiles * self._shake_left / self._shake_seconds


def _eased(start: Point, end: Point, seconds: float, lag: float) -> Point:
    fraction = 1 - math.exp(-seconds / lag) if lag else 1
    return start[0] + (end[0] - start[0]) * fraction, start[1] + (end[1] - start[1]) * fraction


def _clamped(wanted: float, view: float, middle: float, half: float) -> float:
    slack = max(0.0, half - view / 2)
    return min(max(wanted, middle - slack), middle + slack)
