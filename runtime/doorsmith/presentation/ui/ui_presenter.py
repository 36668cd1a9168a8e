"""Which parts of the UI a run shows, and in what order."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

from doorsmith.core.texts import joined
from doorsmith.mechanics.interaction import usable_now, verb_for
from doorsmith.physics.box import Box
from doorsmith.presentation.geometry import PixelRect, Point, Rect, Size
from doorsmith.presentation.scene.gear import picture_offsets
from doorsmith.presentation.scene.scene_presenter import ScenePresenter
from doorsmith.presentation.shapes import FillShape, Shape, with_alpha
from doorsmith.presentation.ui.dialogue_box import lay_out_dialogue
from doorsmith.presentation.ui.entries import ClickArea, GameScreens, PanelLayout
from doorsmith.presentation.ui.hud import HudLayout
from doorsmith.presentation.ui.labels import dimmed_notice, message_label, prompt_label
from doorsmith.presentation.ui.loading import lay_out_failure, transition_shapes
from doorsmith.presentation.ui.menu import lay_out_menu
from doorsmith.presentation.ui.reading import Reading
from doorsmith.presentation.ui.style import BLACK, Style
from doorsmith.presentation.ui.ui_frame import UiFrame, UiStatus, UiTransform
from doorsmith.presentation.view import View, usual_scale, viewport
from doorsmith.run import Run
from doorsmith.screens.panel import Panel

_CUTSCENE_BAR_HEIGHT = 40
_CAPTION_BOTTOM = 76


class UiPresenter:
    """Lays out a run's UI, and remembers where it put whatever can be clicked."""

    style: Style

    def __init__(
        self, run: Run, scene: ScenePresenter, screens: GameScreens, reading_of: Callable[[Panel], Reading]
    ) -> None:
        """Set `style` before the first frame."""
        self._run = run
        self._scene = scene
        self._screens = screens
        self._reading_of = reading_of
        self._transform = UiTransform(PixelRect(0, 0, 0, 0), 1)
        self._layouts: WeakKeyDictionary[Panel, PanelLayout] = WeakKeyDictionary()
        """Kept for a covered panel too, so that it comes back scrolled as it was."""

    def lay_out(self, screen: Size, status: UiStatus, panel: Panel | None, pixel_ratio: float) -> UiFrame:
        """`panel` is the one that the player sees."""
        run = self._run
        style = self.style
        game = run.context.build.game
        resolution = game.display.resolution
        game_pixel = usual_scale(screen, resolution, game.tile_size)
        self._transform = style.transform(screen, viewport(screen, resolution), game_pixel, pixel_ratio)
        size = self._transform.size
        self._screens.begin_frame(size)
        shapes: list[Shape] = []
        if not (run.director.between_scenes or run.failure):
            if alpha := round(255 * run.camera.flash.opacity):
                shapes.append(FillShape(Rect(0, 0, *self._covering_size()), with_alpha(run.camera.flash.colour, alpha)))
            shapes += self._over_scene(self._scene.view(screen), status.use_key, panel)
        shapes += transition_shapes(style, self._covering_size(), run.director.transition, status.seconds)
        if run.failure and panel:
            self._layouts[panel] = lay_out_failure(style, self._covering_size(), run.director.transition, panel)
            shapes += self._layouts[panel].shapes
        if status.pause_text:
            shapes += dimmed_notice(style, size, status.pause_text)
        if status.message:
            bottom = size[1] / 2 if self._in_dialogue() else size[1] - 56
            shapes += message_label(style, size, status.message, bottom, status.message_portrait)
        if status.caption:
            shapes += message_label(style, size, status.caption, _CAPTION_BOTTOM)
        return UiFrame(self._transform, [*map(style.finished, shapes)])

    def buttons(self, panel: Panel | None) -> list[Rect]:
        """Where a panel's entries were last put, in device pixels."""
        return [self._transform.to_screen(rect) for rect in self._layout_of(panel).entries]

    def area_at(self, panel: Panel | None, point: Point) -> ClickArea | None:
        point = self._transform.to_ui(point)
        return next((area for area in self._layout_of(panel).areas if area.rect.contains(point)), None)

    def to_ui(self, point: Point) -> Point:
        """From device pixels, as the last frame had it."""
        return self._transform.to_ui(point)

    def rows_shown(self, panel: Panel | None) -> range:
        return self._layout_of(panel).shown

    def _layout_of(self, panel: Panel | None) -> PanelLayout:
        return (panel and self._layouts.get(panel)) or PanelLayout([], [])

    def _over_scene(self, view: View, use_key: str, panel: Panel | None) -> list[Shape]:
        context = self._run.context
        size = self._transform.size
        top = context.stack.top
        shapes: list[Shape] = []
        if self._run.mechanics.timelines.cutscene:
            shapes += _cutscene_bars(self._covering_size())
        elif self._in_dialogue() or not panel:
            over_hud, taken = self._screens.hud(self.style, size)
            hud = HudLayout(self.style, context.value, view.smooth)
            state = context.state
            top_only = bool(panel) and self.style.is_skin  # or the rows' edges would show round a dialogue's box
            shapes += hud.shapes(size, context.build.game, state.inventory, state.equipped, taken, top_only)
            shapes += over_hud
        if panel:
            return shapes + self._panel_shapes(panel, view, use_key)
        if context.covered and top:
            drawn = self._screens.script_screen(self.style)
            return shapes + dimmed_notice(self.style, size, "" if drawn else str(top.text)) + drawn
        return shapes + self._prompt(view, use_key)

    def _panel_shapes(self, panel: Panel, view: View, use_key: str) -> list[Shape]:
        if panel.kind == "talk":
            size = self._transform.size
            player_is_low = self._to_ui(view, self._run.context.player.position)[1] >= size[1] * 0.66
            at_bottom = self._run.mechanics.timelines.cutscene or not player_is_low
            reading = self._reading_of(panel)
            layout = lay_out_dialogue(self.style, size, panel, at_bottom, use_key, reading, self._layout_of(panel))
        else:
            given = self.style, self._covering_size(), panel, self._layout_of(panel)
            layout = self._screens.lay_out(*given) or lay_out_menu(*given)
        self._layouts[panel] = layout
        return layout.shapes

    def _prompt(self, view: View, use_key: str) -> list[Shape]:
        """Over the thing that the player can use, and clear of the player's head."""
        run = self._run
        context = run.context
        if not context.build.game.hud.prompt or run.holding or run.mechanics.player_is_held:
            return []
        if not (usable := usable_now(run.mechanics.facts)):
            return []
        box = Box.of(usable).shifted(*picture_offsets(run).get(usable, (0, 0)))
        above = self._to_ui(view, (box.x, min(box.y - box.half_height - 0.4, context.player.position.y - 1)))
        text = joined(["[", use_key, "] ", context.words(verb_for(usable), me=usable.id, kind="prompt")])
        return prompt_label(self.style, self._transform.size, text, above)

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
