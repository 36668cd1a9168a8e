"""`game.camera`."""

from collections.abc import Callable
from typing import Generic, TypeVar

from doorsmith.ecs.vec import Vec
from doorsmith.effects.camera_control import CameraControl
from doorsmith.model.components.camera_zone import MAX_ZOOM, MIN_ZOOM

Target = TypeVar("Target")
_MAX_SHAKE = 60


class ScriptCamera(Generic[Target]):
    """The view. It is no part of the state hash, so `update` may use it too. A save keeps its aim and zoom."""

    def __init__(self, control: CameraControl, point_of: Callable[[Target], Vec]) -> None:
        self._control = control
        self._point_of = point_of

    def shake(self, tiles: float = 0.25, seconds: float = 0.4) -> None:
        if not (0 <= tiles <= _MAX_SHAKE and 0 <= seconds <= _MAX_SHAKE):
            raise ValueError(f"tiles and seconds must be from 0 to {_MAX_SHAKE}, not {tiles} and {seconds}")
        self._control.camera.shake(tiles, seconds)

    def look_at(self, target: Target | None) -> None:
        """Ease to where the target is now, until the scene is left. None goes back to the player."""
        focus = None if target is None else self._point_of(target)
        self._control.override = self._control.override._replace(focus=focus)

    def zoom(self, zoom: float | None) -> None:
        """Ease to this zoom, until the scene is left. None goes back to the camera zones' own."""
        if zoom is not None and not MIN_ZOOM <= zoom <= MAX_ZOOM:
            raise ValueError(f"zoom must be from {MIN_ZOOM} to {MAX_ZOOM}, not {zoom}")
        self._control.override = self._control.override._replace(zoom=zoom)
