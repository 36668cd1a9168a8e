"""A game as its player meets it: keys and the pointer go in, and frames come out."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from doorsmith.banks.build import Build
from doorsmith.core.problems import InputError
from doorsmith.presentation.backend import Backend
from doorsmith.presentation.click_to_walk import walk_to_click
from doorsmith.presentation.frame import Frame
from doorsmith.presentation.geometry import Point, Rect, Size
from doorsmith.presentation.keyboard import Keyboard
from doorsmith.presentation.messages import Messages
from doorsmith.presentation.scene.scene_presenter import ScenePresenter
from doorsmith.presentation.ui.ui_frame import UiStatus
from doorsmith.presentation.ui.ui_presenter import UiPresenter
from doorsmith.run import Run
from doorsmith.scenes.faults import ScriptError
from doorsmith.scenes.state import SceneChange
from doorsmith.screens.panel import Panel, entry_id

PointerButton = Literal["left", "right", "other"]
_MAX_FADE_STEP = 0.05


class GamePresenter:
    """Plays a run for a back end, which passes it input, calls `update` as time passes, and draws its `frame`.

    It reads no clock. Keys go by the back end's names for them, and sizes and points are in device pixels.
    """

    def __init__(self, run: Run, backend: Backend, whole_game: Callable[[], Build] | None = None) -> None:
        """`whole_game` gives all the banks, for a door to a scene that was left out. It may raise `InputError`."""
        self.messages = Messages(offers_whole_game=whole_game is not None)
        self.advance: Callable[[float], None] = lambda seconds: self.run.frame(seconds)
        """Lets a frame's time pass in the run. The editor replaces it, to change the speed or to play a tour."""
        self.caption = ""
        """Names the tour or replay that is playing. While there is one, the player's input is ignored."""
        self.dims_when_paused = True
        self.on_quit: Callable[[], None] = lambda: None
        """Called when the player picks Quit. That is inside a frame, so the run must be closed later."""
        self.on_fault: Callable[[ScriptError], None] = lambda error: None
        """Called when scripts have raised, and the run has paused."""
        self.on_whole_game: Callable[[], None] = lambda: None
        """Called when the player has taken the offer to go on as the whole game."""
        self._backend = backend
        self._whole_game = whole_game
        self._keys_down: set[str] = set()
        self._seconds = 0.0
        self._attach(run)

    def start(self) -> None:
        """Run the first frame."""
        for name in self._keyboard.unknown_keys():
            self._log(f"game.json: keys: there is no key named {name!r}.")
        self.update(0)

    def close(self) -> None:
        """Close the run, and free its font."""
        self._backend.set_font(None)
        try:
            self.run.close()
        except ScriptError as error:
            self.on_fault(error)

    def replace_run(self, run: Run) -> None:
        """Go on with another run, and with the same keys held. The caller closes the old one."""
        self._attach(run)
        for key in self._keys_down:
            self._keyboard.press(key, self._can_jump())
        run.input.discard_presses()

    def update(self, seconds: float) -> None:
        """Let the time since the last update pass."""
        self._seconds += seconds
        # A slow frame must not swallow a fade. In play, the run itself limits catching up.
        step = min(seconds, _MAX_FADE_STEP) if self.run.holding else seconds
        self.messages.advance(seconds)
        self.catch_faults(lambda: self.advance(step))
        if not self.run.paused:
            self._fault_text = ""

    def catch_faults(self, work: Callable[[], None]) -> None:
        """Do work that runs frames. What scripts raise in them is shown to the player, and passed to `on_fault`."""
        try:
            work()
        except ScriptError as error:
            next_step = "This run cannot go on." if self.run.context.faults.halted else "F7 goes on."
            self._fault_text = f"A script failed\n\n{error.problems[0]}\n\n{next_step}"
            self.on_fault(error)

    def frame(self, screen: Size) -> Frame:
        """What to draw now. It changes nothing in the run."""
        backdrop, scene = self.scene.lay_out(screen)
        return Frame(backdrop, scene, self._ui.lay_out(screen, self._status()))

    def buttons(self) -> list[Rect]:
        """Where the last frame put the top panel's entries, or the choices after a failed load."""
        return self._ui.buttons()

    def is_bound(self, key: str) -> bool:
        """Whether the game's input map has this key."""
        return self._keyboard.is_bound(key)

    def key_pressed(self, key: str, is_repeat: bool = False) -> bool:
        """Gives whether the game has a use for the key."""
        run = self.run
        if key == "G" and self.messages.offer:
            self._go_on_as_whole_game(self.messages.offer)
        elif key == "R" and run.failure:
            run.retry()
        elif key == "B" and run.failure and run.director.transition.can_go_back:
            run.go_back()
        elif key == "F7":
            run.paused = not run.paused
        elif not self.is_bound(key):
            return False
        elif not (is_repeat or self.caption):
            run.bot_task = None
            self._keys_down.add(key)
            self._keyboard.press(key, self._can_jump())
        return True

    def key_released(self, key: str) -> None:
        if key in self._keys_down:
            self._keys_down.remove(key)
            self._keyboard.release(key)

    def focus_lost(self) -> None:
        """Let go of all keys, as their releases will go to another window."""
        self._keys_down.clear()
        if not self.caption:
            self._keyboard.release_all()

    def pointer_moved(self, point: Point) -> None:
        """Select the entry under the pointer."""
        entry = self._button_at(point)
        top = self.run.context.stack.top
        if entry is not None and isinstance(top, Panel) and not self.caption:
            top.selected = entry

    def pointer_pressed(self, screen: Size, point: Point, button: PointerButton = "left") -> None:
        """The left button picks an entry, reads on, or walks. The right one attacks."""
        run = self.run
        entry = self._button_at(point)
        if run.failure and entry is not None:
            (run.retry, run.go_back)[entry]()
        elif run.holding or run.paused or self.caption:
            return
        elif button == "right":
            run.input.press("attack")
            run.input.release("attack")
        elif button == "left" and run.context.covered:
            run.input.click("" if entry is None else entry_id(entry))
        elif button == "left":
            target = self.scene.to_tiles(screen, point)
            walk_to_click(run, target, self.scene.entities_at(target))

    def _attach(self, run: Run) -> None:
        self.run = run
        self.scene = ScenePresenter(run, self._backend)
        self._ui = UiPresenter(run, self.scene, self._backend)
        self._keyboard = Keyboard(run.context.build.game.keys, run.input, self._backend.key_name)
        self._fault_text = ""
        self._load_font()
        self.messages.listen_to(run.context)
        run.context.notices.on("quit", lambda notice: self.on_quit())

    def _load_font(self) -> None:
        build = self.run.context.build
        path = build.game.display.font
        font_file = None
        if path:
            with suppress(InputError):
                font_file = build.read_asset(path)
        if not self._backend.set_font(font_file) and path:
            self._log(f"{path} is not a font that can be read, so the system's is used.")

    def _status(self) -> UiStatus:
        paused = self.run.paused
        pause_text = (self._fault_text or ("Paused" if self.dims_when_paused else "")) if paused else ""
        return UiStatus(
            seconds=self._seconds,
            use_key=self._keyboard.label("use", self._can_jump()),
            pause_text=pause_text,
            message=self.messages.text,
            caption=self.caption or ("Paused" if paused and not pause_text else ""),
        )

    def _button_at(self, point: Point) -> int | None:
        return next((index for index, rect in enumerate(self.buttons()) if rect.contains(point)), None)

    def _can_jump(self) -> bool:
        context = self.run.context
        return context.current is not None and context.current.movement == "platformer" and not context.covered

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

    def _log(self, text: str) -> None:
        self.run.context.notices.emit("log", text=text)
