"""Calling scripts' drawing hooks, once a frame."""

from doorsmith.scenes.canvas import Canvas, Drawn
from doorsmith.scenes.context import RunContext
from doorsmith.scripting.behaviours import BehaviourRunner
from doorsmith.scripting.systems import SystemRunner


class ScriptDrawings:
    """What scripts drew in the last frame."""

    def __init__(self, context: RunContext, systems: SystemRunner, behaviours: BehaviourRunner) -> None:
        self.size = (800, 540)
        """Of the UI. `presentation` keeps it true."""
        self.hud: list[Drawn] = []
        self.screen: list[Drawn] = []
        """By the screen that covers the scene."""
        self._context = context
        self._systems = systems
        self._behaviours = behaviours

    def draw(self) -> None:
        """While there is a scene."""
        context = self._context
        self.hud = []
        self.screen = []
        if not (context.covered or self._systems.may_use("on_draw_hud") or self._behaviours.may_use("on_draw_hud")):
            return
        with context.world.phase("drawing", read_only=True):
            canvas = Canvas(context.build, self.size, self.hud)
            self._systems.step("on_draw_hud", canvas)
            self._behaviours.step("on_draw_hud", canvas)
            if context.covered and (top := context.stack.top):
                context.faults.call(top.on_draw, Canvas(context.build, self.size, self.screen))
