"""Which parts of the UI a run shows, and in what order."""

from doorsmith.mechanics.interaction import usable_now, verb_for
from doorsmith.physics.box import Box
from doorsmith.presentation.backend import Measurer
from doorsmith.presentation.geometry import PixelRect, Point, Rect, Size
from doorsmith.presentation.scene.scene_presenter import ScenePresenter
from doorsmith.presentation.shapes import FillShape, Shape
from doorsmith.presentation.ui.dialogue_box import lay_out_dialogue
from doorsmith.presentation.ui.hud import HudLayout
from doorsmith.presentation.ui.labels import dimmed_notice, message_label, prompt_label
from doorsmith.presentation.ui.loading import failure_buttons, transition_shapes
from doorsmith.presentation.ui.menu import lay_out_menu
from doorsmith.presentation.ui.style import BLACK
from doorsmith.presentation.ui.ui_frame import UiFrame, UiStatus, UiTransform
from doorsmith.presentation.view import View, viewport
from doorsmith.run import Run
from doorsmith.screens.panel import Panel

_CUTSCENE_BAR_HEIGHT = 40
_CAPTION_BOTTOM = 76


class UiPresenter:
    """Lays out a run's UI, and remembers where it put whatever can be clicked."""

    def __init__(self, run: Run, scene: ScenePresenter, measurer: Measurer) -> None:
        self._run = run
        self._scene = scene
        self._measurer = measurer
        self._transform = UiTransform(PixelRect(0, 0, 0, 0), 1)
        self._panel: Panel | None = None
        """The panel that was last laid out."""
        self._panel_entries: list[Rect] = []

    def lay_out(self, screen: Size, status: UiStatus) -> UiFrame:
        run = self._run
        measurer = self._measurer
        self._transform = UiTransform.fitting(viewport(screen, run.context.build.game.display.resolution))
        size = self._transform.size
        shapes = [] if run.director.between_scenes else self._over_scene(self._scene.view(screen), status.use_key)
        shapes += transition_shapes(measurer, self._covering_size(), run.director.transition, status.seconds)
        if status.pause_text:
            shapes += dimmed_notice(measurer, size, status.pause_text)
        if status.message:
            bottom = size[1] / 2 if self._in_dialogue() else size[1] - 56
            shapes += message_label(measurer, size, status.message, bottom)
        if status.caption:
            shapes += message_label(measurer, size, status.caption, _CAPTION_BOTTOM)
        return UiFrame(self._transform, shapes)

    def buttons(self) -> list[Rect]:
        """Where the top panel's entries, or the choices after a failed load, were last put, in device pixels."""
        if self._run.failure:
            rects = list(failure_buttons(self._transform.size, self._run.director.transition).values())
        else:
            rects = self._panel_entries if self._panel is self._run.context.stack.top else []
        return [self._transform.to_screen(rect) for rect in rects]

    def _over_scene(self, view: View, use_key: str) -> list[Shape]:
        context = self._run.context
        size = self._transform.size
        top = context.stack.top
        shapes: list[Shape] = []
        if self._run.mechanics.timelines.cutscene:
            shapes += _cutscene_bars(self._covering_size())
        elif self._in_dialogue() or not isinstance(top, Panel):
            hud = HudLayout(self._measurer, context.value, view.smooth)
            shapes += hud.shapes(size, context.build.game, context.state.inventory)
        if isinstance(top, Panel):
            return shapes + self._panel_shapes(top, view, use_key)
        if context.covered and top:
            return shapes + dimmed_notice(self._measurer, size, str(top.text))
        return shapes + self._prompt(view, use_key)

    def _panel_shapes(self, panel: Panel, view: View, use_key: str) -> list[Shape]:
        if panel.kind == "talk":
            size = self._transform.size
            player_is_low = self._to_ui(view, self._run.context.player.position)[1] >= size[1] * 0.66
            at_bottom = self._run.mechanics.timelines.cutscene or not player_is_low
            layout = lay_out_dialogue(self._measurer, size, panel, at_bottom, use_key)
        else:
            layout = lay_out_menu(self._measurer, self._covering_size(), panel)
        self._panel = panel
        self._panel_entries = layout.entries
        return layout.shapes

    def _prompt(self, view: View, use_key: str) -> list[Shape]:
        """Over the thing that the player can use, and clear of the player's head."""
        run = self._run
        context = run.context
        if not context.build.game.hud.prompt or run.holding or run.mechanics.player_is_held:
            return []
        if not (usable := usable_now(run.mechanics.facts)):
            return []
        box = Box.of(usable)
        above = self._to_ui(view, (box.x, min(box.y - box.half_height - 0.4, context.player.position.y - 1)))
        text = f"[{use_key}] {context.words(verb_for(usable), me=usable.id)}"
        return prompt_label(self._measurer, self._transform.size, text, above)

    def _in_dialogue(self) -> bool:
        top = self._run.context.stack.top
        return isinstance(top, Panel) and top.kind == "talk"

    def _to_ui(self, view: View, tiles: Point) -> Point:
        return self._transform.to_ui(view.to_screen(tiles, self._scene.tile_size))

    def _covering_size(self) -> Size:
        """A size that is sure to cover the viewport, whose own may have been rounded down."""
        width, height = self._transform.size
        return width + 1, height + 1


def _cutscene_bars(screen: Size) -> list[Shape]:
    tops = (0, screen[1] - _CUTSCENE_BAR_HEIGHT)
    return [FillShape(Rect(0, top, screen[0], _CUTSCENE_BAR_HEIGHT), BLACK) for top in tops]
