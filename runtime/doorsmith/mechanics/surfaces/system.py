"""All that surfaces do in one run."""

from collections.abc import Callable
from functools import partial

from doorsmith.effects.one_shot_clips import OneShotClips
from doorsmith.mechanics.combat.health import HealthSystem
from doorsmith.mechanics.combat.struck_areas import on_area_struck
from doorsmith.mechanics.surfaces.breaking import break_tiles
from doorsmith.mechanics.surfaces.dangers import SAFE_SPOT, DangerSystem
from doorsmith.mechanics.surfaces.drifting import DriftSystem
from doorsmith.scenes.context import RunContext


class SurfaceSystem:
    def __init__(
        self, context: RunContext, health: HealthSystem, clips: OneShotClips, stop_player: Callable[[], None]
    ) -> None:
        self._context = context
        self._stop_controller = stop_player
        self.drift = DriftSystem(context)
        self.dangers = DangerSystem(context, health, clips, self._stop_player)
        on_area_struck(context, partial(break_tiles, context))

    def forget_player(self) -> None:
        """As they are set down somewhere new."""
        self.drift.stop(self._context.player)
        SAFE_SPOT.clear(self._context.player)

    def _stop_player(self) -> None:
        self._stop_controller()
        self.drift.stop(self._context.player)
