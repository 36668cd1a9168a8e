"""A game as its player meets it: keys, gamepads and the pointer go in, and frames come out."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Literal

from doorsmith.banks.build import Build
from doorsmith.core.problems import InputError
from doorsmith.core.texts import joined, shown, tr, translating
from doorsmith.model.game.key_names import is_key_name
from doorsmith.presentation.backend import Backend
from doorsmith.presentation.click_to_walk import walk_to_click
from doorsmith.presentation.frame import Frame
from doorsmith.presentation.geometry import Point, Rect, Size
from doorsmith.presentation.input.gamepad import GamepadState
from doorsmith.presentation.input.player_input import PlayerInput
from doorsmith.presentation.languages.language_choice import LanguageChoice
from doorsmith.presentation.menus.menu_presenter import MenuPresenter
from doorsmith.presentation.menus.options import OptionsStore
from doorsmith.presentation.menus.options_screen import OptionsScreen
from doorsmith.presentation.menus.typewriter import Typewriter
from doorsmith.presentation.messages import Messages
from doorsmith.presentation.scene.scene_presenter import ScenePresenter
from doorsmith.presentation.screens.screens_presenter import ScreensPresenter
from doorsmith.presentation.skin.fonts import load_fonts
from doorsmith.presentation.skin.skin_style import style_of
from doorsmith.presentation.ui.key_marks import with_keys
from doorsmith.presentation.ui.style import Style
from doorsmith.presentation.ui.ui_frame import UiStatus
from doorsmith.presentation.ui.ui_presenter import UiPresenter
from doorsmith.run import Run
from doorsmith.scenes.faults import ScriptError
from doorsmith.scenes.state import SceneChange
from doorsmith.screens.panel import PanelEntry

PointerButton = Literal["left", "right", "other"]
_MAX_FADE_STEP = 0.05
_GOING_ON = {
    "keyboard": tr("F7 goes on.", "message"),
    "gamepad": tr("Any button goes on.", "message"),
    "touch": tr("Tap here to go on.", "message"),
}


class GamePresenter:
    """Plays a run for a back end, which passes it input, calls `update` as time passes, and draws its `frame`.

    It reads no clock. Keys go by their W3C `KeyboardEvent.code`, and sizes and points are in device pixels.
    """

    def __init__(self, run: Run, backend: Backend, whole_game: Callable[[], Build] | None = None) -> None:
        """`whole_game` gives all the banks, for a door to a scene that was left out. It may raise `InputError`."""
        self.messages = Messages(whole_game is not None, lambda: self._input.label("keys", "G"))
        self.advance: Callable[[float], None] = lambda seconds: self.run.frame(seconds)
        """Lets a frame's time pass in the run. The editor replaces it, to change the speed or to play a tour."""
        self.dims_when_paused = True
        self.on_quit: Callable[[], None] = lambda: None
        """Called when the player picks Quit. That is inside a frame, so the run must be closed later."""
        self.on_fault: Callable[[ScriptError], None] = lambda error: None
        """Called when scripts have raised, and the run has paused."""
        self.on_whole_game: Callable[[], None] = lambda: None
        """Called when the player has taken the offer to go on as the whole game."""
        self.on_full_screen: Callable[[bool], None] = lambda wanted: None
        """Called when the player asks to enter or leave full screen."""
        self.on_language: Callable[[], None] = lambda: None
        """Called when another language is shown."""
        self.language = LanguageChoice()
        self.full_screen = False
        """Whether the game is in full screen. The back end keeps it true."""
        self.offers_full_screen = True
        self._backend = backend
        self._whole_game = whole_game
        self._caption = ""
        self._seconds = 0.0
        self._input = PlayerInput(run, backend.key_label)
        self.devices = self._input.devices
        self._options = OptionsStore(run.context.host.options_storage, self.log)
        self._options.on_change = self._apply_options
        self._attach(run)

    @property
    def caption(self) -> str:
        """Names the tour or replay that is playing. While there is one, the player's input is ignored."""
        return self._caption

    @caption.setter
    def caption(self, caption: str) -> None:
        self._caption = caption
        self.devices.ignored = bool(caption)

    @property
    def style(self) -> Style:
        return self._ui.style

    @property
    def wants_full_screen(self) -> bool:
        """What the player last chose, or else the game's setting. Read it after `start`."""
        chosen = self._options.options.full_screen
        return self.run.context.build.game.display.full_screen if chosen is None else chosen

    def start(self) -> None:
        """Read the player's options, and run the first frame."""
        self._options.load()
        self._apply_language()
        for action in self.run.context.build.game.input_actions().values():
            for name in action.keys:
                if not is_key_name(name):
                    self.log(f"game.json: keys: there is no key named {name!r}.")
        self.update(0)

    def close(self) -> None:
        """Close the run, and free its font."""
        self._backend.set_fonts(None, None)
        try:
            self.run.close()
        except ScriptError as error:
            self.on_fault(error)

    def replace_run(self, run: Run) -> None:
        """Go on with another run, and with the same keys held. The caller closes the old one."""
        self._menus.close()
        self._input.attach(run)
        self._attach(run)

    def update(self, seconds: float) -> None:
        """Let the time since the last update pass."""
        self._seconds += seconds
        # A slow frame must not swallow a fade. In play, the run itself limits catching up.
        step = min(seconds, _MAX_FADE_STEP) if self.run.holding else seconds
        self.messages.advance(seconds)
        self.devices.advance(seconds)
        self._menus.update(seconds)
        self.catch_faults(lambda: self.advance(step))
        panel = self._menus.panel()
        self.messages.give_way(panel is not None and panel.kind != "talk")
        if not self.run.paused:
            self._fault_text = ""

    def catch_faults(self, work: Callable[[], None]) -> None:
        """Do work that runs frames. What scripts raise in them is shown to the player, and passed to `on_fault`."""
        try:
            work()
        except ScriptError as error:
            self._fault_text = joined([tr("A script failed", "message"), error.problems[0]], "\n\n")
            self.on_fault(error)

    def frame(self, screen: Size, pixel_ratio: float = 1) -> Frame:
        """What to draw now. It changes nothing in the run. `pixel_ratio` is device pixels for each logical one."""
        backdrop, scene = self.scene.lay_out(screen)
        with translating(self.language.translator):
            return Frame(backdrop, scene, self._ui.lay_out(screen, self._status(), self._menus.panel(), pixel_ratio))

    def buttons(self) -> list[Rect]:
        """Where the last frame put the top panel's entries, or the choices after a failed load."""
        return self._ui.buttons(self._menus.panel())

    def is_bound(self, code: str) -> bool:
        """Whether the game wants this key just now, ahead of the window's or the browser's own shortcuts."""
        return self._input.is_bound(code)

    def key_pressed(self, code: str, is_repeat: bool = False) -> bool:
        """Gives whether the game has a use for the key."""
        run = self.run
        if code == "KeyG" and self.messages.offer:
            self._go_on_as_whole_game(self.messages.offer)
        elif code == "KeyR" and run.failure:
            run.retry()
        elif code == "KeyB" and run.failure and run.director.transition.can_go_back:
            run.go_back()
        elif code == "F7":
            run.paused = not run.paused
        elif not self.is_bound(code):
            return False
        elif not is_repeat:
            self._input.key_pressed(code)
        return True

    def key_released(self, code: str) -> None:
        self._input.key_released(code)

    def focus_lost(self) -> None:
        """Let go of everything, as its release will go to another window."""
        self.devices.release_all()

    def gamepads_polled(self, pads: Mapping[int, GamepadState]) -> None:
        """Call it before each `update`, with every pad that is connected."""
        presses = self._input.gamepads.presses
        self._input.gamepads.polled(pads)
        if self._input.gamepads.presses != presses:
            self._go_on_after_fault()

    def pointer_moved(self, point: Point) -> None:
        """Select the entry under the pointer."""
        if (entry := self._button_at(point)) is not None:
            self._menus.select(entry)
        elif self._menus.takes_input:
            self._screens.point_at(self._ui.to_ui(point))

    def pointer_dragged(self, by: Point) -> bool:
        """A finger has moved so far. Gives whether that moved the map."""
        (x, y), (zero_x, zero_y) = self._ui.to_ui(by), self._ui.to_ui((0, 0))
        return self._screens.drag(self._menus.panel(), (x - zero_x, y - zero_y))

    def pointer_pressed(self, screen: Size, point: Point, button: PointerButton = "left") -> None:
        """The left button picks an entry, reads on, or walks. The right one attacks."""
        run = self.run
        if (self.devices.last_used == "touch" and self._go_on_after_fault()) or not self._menus.takes_input:
            return
        if button == "right":
            run.input.tap("attack")
        elif button == "left" and self._screens.click(self._ui.to_ui(point)):
            return
        elif button == "left" and (area := self._ui.area_at(self._menus.panel(), point)):
            self._menus.select(area.selects)
            if area.act:
                area.act()
        elif button == "left" and (run.failure or run.context.covered):
            self._menus.click(self._button_at(point))
        elif button == "left":
            target = self.scene.to_tiles(screen, point)
            walk_to_click(run, target, self.scene.entities_at(target))

    def wheel_turned(self, rows: int) -> None:
        """Scroll a menu that does not fit, down if `rows` is positive."""
        panel = self._menus.panel()
        rows = self._screens.scroll(panel, rows) if self._menus.takes_input else rows
        shown = self._ui.rows_shown(panel)
        if panel and rows and 0 < len(shown) < len(panel.entries):
            self._menus.select((shown[-1] if rows > 0 else shown[0]) + rows)

    def toggle_full_screen(self) -> None:
        """Ask the back end for it, and remember the choice."""
        wanted = not self.full_screen
        self._options.change(full_screen=wanted)
        self.on_full_screen(wanted)

    def full_screen_changed(self, is_on: bool) -> None:
        """For a back end that can leave full screen unasked, as a browser does at Esc. That is a choice too."""
        self.full_screen = is_on
        if self.wants_full_screen and not is_on:
            self._options.change(full_screen=False)

    def show_language(self, code: str | None) -> None:
        """Show this language at once, whatever the player's options say. It is not remembered."""
        self.language.forced = code
        self._apply_language()

    def translated(self, text: str) -> str:
        """For words that a back end shows outside a frame, such as the window's title."""
        with translating(self.language.translator):
            return shown(text)

    def log(self, text: str) -> None:
        """Add a line to the run's log, which the player does not see."""
        self.run.context.notices.emit("log", text=text)

    def _attach(self, run: Run) -> None:
        self.run = run
        self.scene = ScenePresenter(run, self._backend)
        self._options_screen = OptionsScreen(run.context.build.game, self._options, self._input, self._display_entries)
        typewriter = Typewriter(self._options_screen.text_speed, partial(self._play_cue, "typing"))
        self._screens = ScreensPresenter(run, lambda: self.devices.last_used == "touch", lambda: self._seconds)
        self._ui = UiPresenter(run, self.scene, self._screens, typewriter.reading)
        self._menus = MenuPresenter(run, self._input, self._options_screen, typewriter, self._play_cue)
        self._apply_options()
        self._fault_text = ""
        self._load_font()
        self.messages.listen_to(run.context)
        run.context.notices.on("quit", lambda notice: self.on_quit())
        if self.language.code:  # before `start`, the player's option is not known
            self._apply_language()

    def _apply_language(self) -> None:
        def report(error: InputError) -> None:
            self.messages.show(tr("That language could not be loaded. {cause}", "message", cause=error), 8)

        if self.language.settle(self.run.context.build, self._options.options.language, report):
            self._load_font()
            self.on_language()

    def _pick_language(self, code: str) -> None:
        self._options.change(language=code)
        self.language.retry()
        self.show_language(None)

    def _language_entries(self) -> list[PanelEntry]:
        names = {each.code: each.name for each in self.language.offered}
        heading = tr("Language", "options")
        code = self.language.code
        pick = partial(self._options_screen.open_list, heading, names, code, self._pick_language)
        return [PanelEntry(heading, pick, names.get(code, code))] if len(names) > 1 else []

    def _apply_options(self) -> None:
        options = self._options.options
        options.set_volumes(self.run.context.sounds.mixer)
        self._input.bind(options.keys, options.buttons)

    def _display_entries(self) -> list[PanelEntry]:
        entry = PanelEntry(
            tr("Full screen", "options"),
            self.toggle_full_screen,
            tr("On", "options") if self.full_screen else tr("Off", "options"),
        )
        return [*self._language_entries(), *([entry] if self.offers_full_screen else [])]

    def _load_font(self) -> None:
        build = self.run.context.build
        language_font = build.game.language_fonts.get(self.language.code)
        fonts = load_fonts(build.game, language_font, self._backend, build.read_asset, self.log)
        self._ui.style = style_of(build.game, fonts, self._backend, with_keys(self._input.label_in_text))

    def _play_cue(self, cue: str) -> None:
        """`cue` names one of the skin's sounds."""
        sounds = self.run.context.sounds
        if (skin := self.run.context.build.game.skin) and (path := getattr(skin.sounds, cue)):
            sounds.play_or_report(lambda: sounds.play(path, skin.sounds.volume))

    def _go_on_after_fault(self) -> bool:
        """Gives whether a script's fault had paused the run."""
        if self._fault_text:
            self.run.paused = False
            self.run.input.discard_presses()
        return bool(self._fault_text)

    def _status(self) -> UiStatus:
        paused = self.run.paused
        next_step = (
            tr("This run cannot go on.", "message")
            if self.run.context.faults.halted
            else _GOING_ON[self.devices.last_used]
        )
        fault_text = self._fault_text and joined([self._fault_text, next_step], "\n\n")
        pause_text = (fault_text or (tr("Paused", "menu") if self.dims_when_paused else "")) if paused else ""
        return UiStatus(
            seconds=self._seconds,
            use_key=self._input.prompt("use"),
            pause_text=pause_text,
            message=self.messages.text,
            message_portrait=self.messages.portrait,
            caption=self.caption or (tr("Paused", "menu") if paused and not pause_text else ""),
        )

    def _button_at(self, point: Point) -> int | None:
        return next((index for index, rect in enumerate(self.buttons()) if rect.contains(point)), None)

    def _go_on_as_whole_game(self, change: SceneChange) -> None:
        assert self._whole_game is not None
        self.messages.clear()
        try:
            build = self._whole_game()
        except InputError as error:
            self.messages.show(f"The whole game has errors. The first is in {error.problems[0]}", 10)
            return
        if change.scene in build.left_out:
            self.messages.show(f"{build.left_out[change.scene]} is a draft, so it is not part of the game.", 6)
            return
        self.run.extend_build(build, change)
        self.on_whole_game()
