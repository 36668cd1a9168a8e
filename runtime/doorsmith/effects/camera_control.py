"""Aiming the camera: at the player, a cutscene's point or a script's, and by the zone that the player is in."""

from collections.abc import Callable
from typing import NamedTuple

from doorsmith.ecs.vec import Vec
from doorsmith.effects.camera import Camera, Framing
from doorsmith.model.components.camera_zone import CameraZone
from doorsmith.model.schema.base import DIRECTIONS
from doorsmith.physics.box import Box, Point
from doorsmith.scenes.context import RunContext


class CameraOverride(NamedTuple):
    """What a script has asked for. It ends with the scene."""

    focus: Point | None = None
    zoom: float | None = None


_NO_OVERRIDE = CameraOverride()
_NO_ZONE = Framing()


class CameraControl:
    def __init__(self, context: RunContext, camera: Camera) -> None:
        self.camera = camera
        self._context = context
        self._zones = context.world.query(CameraZone)
        self._override = (context.current, CameraOverride())
        self._side = 0
        self._seconds_behind: float | None = None

    @property
    def override(self) -> CameraOverride:
        scene, override = self._override
        return override if scene is self._context.current else _NO_OVERRIDE

    @override.setter
    def override(self, override: CameraOverride) -> None:
        self._override = (self._context.current, override)

    def cut(self, behind: bool) -> None:
        """Go straight to the player, or to a step `behind` them, to ease up to them as the picture fades in."""
        player = self._context.player
        self._side = 0
        self._seconds_behind = None
        point = self.override.focus or player.position - Vec(*DIRECTIONS[player.facing]) * behind
        self.camera.jump(point, *self._lead_and_framing(self.override.focus))

    def advance(self, seconds: float) -> None:
        """The camera moves at the next `catch_up`."""
        self._seconds_behind = (self._seconds_behind or 0.0) + seconds

    def catch_up(self, alpha: float, cutscene_point: Callable[[], Point | None]) -> None:
        """`alpha` is how far between the last two ticks the player is drawn."""
        seconds, self._seconds_behind = self._seconds_behind, None
        if seconds is None:
            return
        context = self._context
        columns = context.world.columns
        slot = context.player.slot
        x, y = columns.previous_x[slot], columns.previous_y[slot]
        aim = cutscene_point() or self.override.focus
        point = aim or (x + (columns.x[slot] - x) * alpha, y + (columns.y[slot] - y) * alpha)
        self.camera.follow(point, *self._lead_and_framing(aim), context.build.game.camera.lag, seconds)

    def _lead_and_framing(self, aim: Point | None) -> tuple[Point, Framing]:
        """A point that is not the player is framed by its own zone, so that a pan can show another room."""
        framing = self._framing_at(aim or self._context.player.position) if len(self._zones) else _NO_ZONE
        if zoom := self.override.zoom:
            framing = framing._replace(zoom=zoom)
        return (0.0, 0.0) if aim else self._lead(), framing

    def _lead(self) -> Point:
        context = self._context
        tiles = context.build.game.camera.look_ahead
        x, y = DIRECTIONS[context.player.facing]
        self._side = x or self._side
        return (self._side * tiles, 0.0) if context.scene.movement == "platformer" else (x * tiles, y * tiles)

    def _framing_at(self, point: Point) -> Framing:
        around = []
        for entity in self._zones:
            zone = entity[CameraZone]
            box = Box(*entity.position, zone.size[0] / 2, zone.size[1] / 2)
            if abs(point[0] - box.x) <= box.half_width and abs(point[1] - box.y) <= box.half_height:
                around.append((box, zone))
        if not around:
            return _NO_ZONE
        box, zone = min(around, key=lambda each: each[0].half_width * each[0].half_height)
        return Framing({"bounds": box, "lock": Box(box.x, box.y, 0, 0), "free": None}[zone.view], zone.zoom)
