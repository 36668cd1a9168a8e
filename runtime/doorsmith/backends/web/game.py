"""The game in a page. main.js makes one `WebGame`, and calls it with the browser's events."""

import gc
import json
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from doorsmith.audio import Sound
from doorsmith.backends.web.backend import WebBackend
from doorsmith.backends.web.files import WebFiles
from doorsmith.backends.web.page_api import JsBytes, Page
from doorsmith.backends.web.page_texts import html_language
from doorsmith.backends.web.sound import WebOutput, WebSound
from doorsmith.backends.web.storage import game_storage
from doorsmith.backends.web.watchdog import LoopWatchdog
from doorsmith.banks.export import MANIFEST_FILE, Manifest, build_from_manifest
from doorsmith.host import Host, threadless_host
from doorsmith.model.io.json_reader import read_model
from doorsmith.presentation.game_presenter import GamePresenter, PointerButton
from doorsmith.presentation.input.gamepad import GamepadState
from doorsmith.presentation.touch.controls import TouchControls
from doorsmith.run import Run, print_notice

_SCRIPT_SECONDS = 10
_TOUR_SLICE_SECONDS = 0.1


class WebGame:
    """Sizes and points are in device pixels. Lists and objects come as JSON. Raises `InputError` for a bad manifest."""

    def __init__(self, page: Page, manifest: JsBytes, image_sizes: str) -> None:
        self._page = page
        self._manifest = read_model(Manifest, manifest.to_bytes(), MANIFEST_FILE)
        self._build = build_from_manifest(self._manifest, WebFiles(page.files))
        self._watchdog = LoopWatchdog(_SCRIPT_SECONDS)
        self._backend = WebBackend(page, self._manifest, json.loads(image_sizes))
        run = Run(self._build, host=self._host(), title=True)
        run.context.notices.on("log", print_notice)
        self.presenter = GamePresenter(run, self._backend)
        self.presenter.on_fault = lambda error: print(f"error: {error}", file=sys.stderr)
        self.presenter.on_full_screen = page.setFullScreen
        self.presenter.offers_full_screen = page.canFullScreen
        language = self.presenter.language
        language.system = page.languages.split()
        self.presenter.on_language = lambda: page.setLanguage(html_language(language.code))
        self.touch = TouchControls(self.presenter, self._backend)

    def start(self) -> None:
        """Begin the run. The first fade is skipped, as the page has just shown its loading bar."""
        run = self.presenter.run
        self.presenter.start()
        self._page.setFullScreen(self.presenter.wants_full_screen)
        while run.holding and not (run.director.transition.overlay or run.paused or run.context.state.pending):
            transitions_begun = run.director.transitions_begun
            self.presenter.update(1)
            if run.director.transitions_begun != transitions_begun:
                break
        gc.freeze()  # the modules last for ever, and a full collection over them would drop frames
        gc.enable()

    def frame(self, seconds: float, width: int, height: int, pixel_ratio: float, gamepads: str) -> bool:
        """Let time pass, and draw. Gives whether there is anything to see but the loading overlay."""
        presenter = self.presenter
        pads = {index: GamepadState(*state) for index, *state in json.loads(gamepads)}
        presenter.gamepads_polled(pads)
        presenter.update(seconds)
        self.touch.resize((width, height), pixel_ratio)
        frame = presenter.frame(self.touch.game_size, pixel_ratio)
        self._backend.draw(frame, self.touch.overlays())
        return frame.scene is not None or presenter.run.failure is not None or presenter.run.paused

    def key_pressed(self, code: str, is_repeat: bool, modifier: str) -> bool:
        """Gives whether the game has a use for the key. With a modifier that is no game key, it is the browser's."""
        presenter = self.presenter
        return (not modifier or presenter.is_bound(modifier)) and presenter.key_pressed(code, is_repeat)

    def full_screen_changed(self, is_on: bool, was_asked_for: bool) -> None:
        """Where Esc leaves full screen, the game never hears the key, so the menu is opened for it."""
        self.presenter.full_screen_changed(is_on)
        if not (is_on or was_asked_for or self.presenter.run.context.covered):
            self.presenter.run.input.tap("menu")

    def pointer_moved(self, x: float, y: float) -> None:
        self.presenter.pointer_moved((x, y))

    def pointer_pressed(self, x: float, y: float, button: PointerButton) -> None:
        self.presenter.pointer_pressed(self.touch.game_size, (x, y), button)

    def focus_lost(self) -> None:
        self.touch.release_all()
        self.presenter.focus_lost()

    def start_tour(self, text: str) -> Callable[[], str | None]:
        """A function that plays on for a moment, and at the tour's end gives the report.

        The tour has a silent run of its own, and leaves the player's game and saves alone.
        """
        from doorsmith.testing.reports import tour_report

        host = replace(threadless_host(), new_watchdog=lambda: self._watchdog)
        steps = tour_report(Run(self._build, host=host), text)

        def play_on() -> str | None:
            deadline = time.monotonic() + _TOUR_SLICE_SECONDS
            try:
                while time.monotonic() < deadline:
                    next(steps)
            except StopIteration as end:
                return json.dumps(end.value)
            return None

        return play_on

    def _host(self) -> Host:
        page = self._page
        host = threadless_host(
            game_storage(page.storage, self._build.game, "saves"),
            partial(WebOutput, page.audio),
            self._decode_sound,
            options_storage=game_storage(page.storage, self._build.game, "options"),
            can_quit=False,
        )
        return replace(host, new_watchdog=lambda: self._watchdog)

    def _decode_sound(self, data: bytes, path: str) -> Sound:
        stored = self._manifest.asset(path)
        assert stored is not None  # its data has just been read
        return WebSound(self._page.audio, path, stored.file)
