"""Starting and stopping Play, and controlling its time: pause, step, speed, rewind and replay."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from doorsmith.banks.build import Build
from doorsmith.core.events import Event
from doorsmith.core.loop import TICK
from doorsmith.core.problems import InputError
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.ui.play.run_history import RunHistory, with_scripts_kept
from doorsmith_editor.ui.play.slow_script import ask_to_wait
from doorsmith_editor.ui.state.session import Session

if TYPE_CHECKING:
    from doorsmith.backends.qt.game_widget import GameWidget
    from doorsmith.host import Host
    from doorsmith.recordings.recorder import Recorder, TrailPoint
    from doorsmith.recordings.recording import Recording
    from doorsmith.save import MemoryStorage
    from doorsmith.scenes.faults import ScriptError
    from doorsmith.scenes.start_options import StartOptions
    from doorsmith_editor.ui.play.decoded_sounds import DecodedSounds
    from doorsmith_editor.ui.play.drivers import PlayDriver

Profile = Literal["scene", "game"]
PROFILES: dict[Profile, str] = {"scene": "Open scene", "game": "Whole game"}
_SCRIPT_SECONDS = 1.0  # a stuck script freezes the window, so the designer is soon asked about it
_PATIENT_SECONDS = 10.0  # as a shipped game allows
_LONGER_THAN_ANY_FADE = 10.0


class PlayController(QObject):
    """Plays what is in memory, saved or not. A run works on compiled copies, so it can change no document.

    A rewind or a live edit puts a new run in the same `game`, so do not keep `game.run`.
    """

    starting = Signal()
    started = Signal(object)
    stopped = Signal(object)
    """These two carry the `GameWidget`."""
    blocked = Signal()
    """Play could not start, because the project has errors."""
    faulted = Signal(object)
    """Carries a `ScriptError`."""
    tour_ended = Signal(str, str, bool)
    """Carries a watched tour's title, why it paused, and whether it failed."""
    state_changed = Signal()
    closing = Signal()
    frame_advanced = Signal()
    """The run has been advanced by one frame."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.profile: Profile = "scene"
        self.game: GameWidget | None = None
        self.history: RunHistory | None = None
        self.script_seconds = _SCRIPT_SECONDS
        self.driver: PlayDriver | None = None
        self.speed = 1.0
        self.language: str | None = None
        """What the last game was shown in, which the next begins with."""
        self.only: SceneSource | None = None
        """The scene that is being played alone."""
        self.loadout = ""
        """The name of the loadout that Play from here begins with."""
        self.trail: list[TrailPoint] = []
        """Where the player went in the last run."""
        self._last_recording: Recording | None = None
        self._session = session
        self._last_start: tuple[SceneSource | None, StartOptions | None] = (None, None)
        self._last_scene: SceneSource | None = None
        self._saves: dict[str, bytes] = {}  # they last from one Play to the next, and never reach the disk
        self._player_options: MemoryStorage | None = None  # likewise
        self._sounds: DecodedSounds | None = None
        self._keeps_saves = True
        self._why_paused = ""

    @property
    def recorder(self) -> "Recorder | None":
        return self.history.current if self.history else None

    @property
    def is_seeking(self) -> bool:
        from doorsmith_editor.ui.play.drivers import SeekDriver

        return isinstance(self.driver, SeekDriver)

    @property
    def running_as(self) -> Profile:
        return "scene" if self.only else "game"

    @property
    def has_recording(self) -> bool:
        return bool(self.recorder or self._last_recording)

    def recording(self) -> "Recording | None":
        """Of the run up to now, or else of the last one."""
        return self.recorder.recorded_so_far() if self.recorder else self._last_recording

    def play(self, profile: Profile | None = None, options: "StartOptions | None" = None) -> None:
        from doorsmith.scenes.start_options import StartOptions

        session = self._session
        options = options or StartOptions()
        scene = session.project.scenes_by_id().get(options.scene or "", session.scene)
        self._play(scene if (profile or self.profile) == "scene" else None, options)

    def restart(self) -> None:
        """Begin again as the last run began."""
        from doorsmith.scenes.start_options import StartOptions

        only, options = self._last_start
        if only and not self._session.has(only):
            only = self._session.scene
        options = options or StartOptions()
        if (scene := self._last_scene) and self._session.has(scene):
            options = options.changed(scene=scene.model.id)  # it may have been renamed
        else:
            options = StartOptions(loadout=options.loadout)
        with self._session.attempt():
            self._play(only, options)

    def show_tour(self, text: str, title: str) -> None:
        """Play a tour as Whole game, at normal speed, and pause at its end. A comment at its top says what it shows."""
        from doorsmith.model.project.tour import read_tour
        from doorsmith_editor.ui.play.drivers import TourDriver

        with self._session.attempt():
            steps = read_tour(text.encode(), title)
            self.play("game")
            if self.game:
                self.speed = 1.0
                heading = text.partition("\n")[0]
                point = heading.lstrip("# ").strip() if heading.startswith("#") else ""
                project = self._session.project
                ended = partial(self._on_tour_ended, title)
                self.set_driver(TourDriver(project, self.game.run, steps, title, point, ended))

    def show_recording(self, recording: "Recording", file: str) -> None:
        """Raises `InputError` or `EditError` if it does not fit the project."""
        from doorsmith.recordings import replay
        from doorsmith.scenes.start_options import StartOptions

        only = self._session.project.find_scene(recording.only) if recording.only else None
        self.stop()
        if build := self.build_or_refuse(only):
            replay.check_start_state(build, recording, file)
            self._launch(replay.start_recorded_run(build, recording, self.host()), only, keeps_saves=False)
            self._remember_start(only, recording.opening if recording.opening.state is None else StartOptions())
            self.resume_replay()

    def resume_replay(self) -> None:
        """Play the recorded input that lies ahead of the present position, up to the next live edit."""
        from doorsmith_editor.ui.play.drivers import ReplayDriver

        if not (history := self.history) or self.is_seeking:
            return
        if history.locate(history.position)[0] is history.current:
            history.current.run.paused = False
            self.set_driver(ReplayDriver(history.current, self._session.notify))
        else:
            self._wind_to(history.position, lambda _: self.resume_replay())

    def seek(self, position: int) -> None:
        """Go to any point of what was played, and pause there. What lies ahead is kept until play goes on."""
        self._wind_to(position, self._report_desync)

    def ask_for_time(self, place: str) -> float | None:
        """Offer a slow script the longer limit, which later runs keep. None if the designer stops it."""
        window = self._session.parent()
        assert isinstance(window, QWidget)
        if not ask_to_wait(window.window(), self.game, place, self.script_seconds, _PATIENT_SECONDS):
            return None
        self.script_seconds = _PATIENT_SECONDS
        return self.script_seconds

    def _wind_to(self, position: int, then: "Callable[[Recorder], None]") -> None:
        from doorsmith.recordings import replay
        from doorsmith_editor.ui.play.drivers import SeekDriver

        if not (history := self.history):
            return
        self.set_driver(None)
        stretch, step = history.locate(position)
        recorder = stretch
        if stretch is not history.current or step < stretch.position:
            history.current.run.paused = True
            recorder = replay.rewind_run(stretch, step, self.host())

        def arrive(_: "Recorder") -> None:
            if recorder is not history.current:
                self._replace_run(recorder, partial(history.take_up, stretch, recorder))
            recorder.run.paused = True
            self.set_driver(None)
            then(recorder)

        self.set_driver(SeekDriver(recorder, step, arrive, recorder is not stretch))

    def set_driver(self, driver: "PlayDriver | None") -> None:
        """Let a driver play the game. None gives control back to the designer."""
        if self.driver:
            self.driver.close()
        self.driver = driver
        if self.game:
            self.game.run.input.release_all()
            self.game.run.bot_task = None
            self.game.presenter.caption = driver.caption if driver else self._why_paused
        self.state_changed.emit()

    def go_on_edited(self, recorder: "Recorder", keeps_history: bool) -> None:
        """Go on with a run of the edited game, which begins in the present state."""
        assert self.history is not None
        self.set_driver(None)
        self._replace_run(recorder, partial(self.history.begin_stretch, recorder, keeps_history))

    def _replace_run(self, recorder: "Recorder", update_history: Callable[[], None]) -> None:
        """Swap another run into the game widget, and close the present one."""
        from doorsmith.scenes.faults import ScriptError

        assert self.game is not None
        old = self.game.run
        update_history()
        old.context.events.clear()  # so that the events of its closing are not logged
        self.game.presenter.replace_run(recorder.run)
        with suppress(ScriptError):
            old.close()
        self._log_output_of(recorder)

    def toggle_pause(self) -> None:
        if self.game and not self.is_seeking:
            self.game.run.paused = not self.game.run.paused
            self.state_changed.emit()

    def step(self) -> None:
        """Pause, and run one tick. After a rewind it is the tick that was played, and what lies ahead is kept."""
        if (history := self.history) and self.driver is None and history.position < history.length:
            self.seek(history.position + 1)
        elif (game := self.game) and not self.is_seeking:
            run = game.run
            run.paused = False
            game.presenter.catch_faults(lambda: self._drive(_LONGER_THAN_ANY_FADE if run.holding else TICK))
            run.paused = True
            self.state_changed.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.state_changed.emit()

    def set_language(self, code: str) -> None:
        if self.game:
            self.game.presenter.show_language(code)

    def take_translations(self, build: Build) -> None:
        """Show the running game with this build's translations."""
        if self.game:
            choice = self.game.presenter.language
            choice.edited = build.languages
            self.game.presenter.show_language(choice.forced)
            self.state_changed.emit()

    def stop(self) -> None:
        if not (self.game and self.history):
            return
        self.set_driver(None)
        game = self.game
        recorder = self.history.current
        self.trail = self.history.trail()
        self.game = None
        self.history = None
        self._last_recording = recorder.recorded_so_far()
        game.stop()
        if self._keeps_saves:
            self._saves = recorder.saves.contents()
        self.stopped.emit(game)
        game.deleteLater()
        self.state_changed.emit()

    def shut_down(self) -> None:
        self.stop()
        self.closing.emit()

    def build(self, only: SceneSource | None) -> Build:
        """Compile one scene, or the whole game. Raises `InputError` if that has errors."""
        from doorsmith_editor.analysis.checks.run import build_if_no_errors
        from doorsmith_editor.languages.compile import with_languages

        session = self._session
        build = build_if_no_errors(session.check(), session.document.compiler, only)
        return with_scripts_kept(with_languages(build, session.project))

    def build_or_refuse(self, only: SceneSource | None) -> Build | None:
        """None if there are errors, which the designer is told, or if they do not trust the game's scripts."""
        session = self._session
        try:
            build = self.build(only)
        except InputError as error:
            session.notify(f"Play is held up by {counted(len(error.problems), 'error')}. See Problems.", failed=True)
            self.blocked.emit()
            return None
        return build if session.may_run() else None

    def _play(self, only: SceneSource | None, options: "StartOptions") -> None:
        from doorsmith.recordings import replay
        from doorsmith.recordings.recording import Recording

        self.stop()
        if build := self.build_or_refuse(only):
            if options.scene and options.scene in build.left_out:
                raise EditError(f"{build.left_out[options.scene]} is a draft, so play it as Open scene.")
            recording = Recording(options, only.model.id if only else None, self._saves)
            self._remember_start(only, options)
            self._launch(replay.start_recorded_run(build, recording, self.host()), only, keeps_saves=True)

    def _remember_start(self, only: SceneSource | None, options: "StartOptions") -> None:
        self._last_start = only, options
        self._last_scene = self._session.project.scenes_by_id().get(options.scene or "")

    def _launch(self, recorder: "Recorder", only: SceneSource | None, keeps_saves: bool) -> None:
        from doorsmith.backends.qt.game_widget import GameWidget

        self.starting.emit()
        self.history = RunHistory(recorder)
        self.only = only
        self._keeps_saves = keeps_saves
        self._why_paused = ""
        self._session.logged.emit(f"Play: {PROFILES[self.running_as]}")
        self._log_output_of(recorder)
        self.game = game = GameWidget(recorder.run, lambda: self.build(None))
        game.presenter.advance = self._advance
        game.presenter.dims_when_paused = False
        game.presenter.language.forced = self.language
        game.presenter.on_language = self._on_language
        game.became_whole_game.connect(self._on_whole_game)
        game.quit_wanted.connect(self._on_quit)
        game.faulted.connect(self._on_fault)
        recorder.replaying = bool(recorder.recording.steps)
        game.start()
        self.started.emit(game)
        self.state_changed.emit()

    def host(self) -> "Host":
        """For a run in the editor: with sound, and a short limit on scripts."""
        from doorsmith.audio import open_device
        from doorsmith.host import desktop_host
        from doorsmith.save import MemoryStorage
        from doorsmith_editor.ui.play.decoded_sounds import DecodedSounds

        self._player_options = options = self._player_options or MemoryStorage()
        self._sounds = self._sounds or DecodedSounds()
        host = desktop_host(
            open_output=open_device,
            script_seconds=self.script_seconds,
            options_storage=options,
            ask_for_time=self.ask_for_time,
        )
        return replace(host, decode_sound=self._sounds.decode)

    def _log_output_of(self, recorder: "Recorder") -> None:
        recorder.run.context.events.on("*", self._log_event)
        for name in ("notice", "log"):
            recorder.run.context.notices.on(name, lambda notice: self._session.logged.emit(notice["text"]))

    def _advance(self, seconds: float) -> None:
        try:
            self._drive(seconds * self.speed)
        finally:
            self.frame_advanced.emit()

    def _drive(self, seconds: float) -> None:
        from doorsmith.scenes.faults import ScriptError
        from doorsmith_editor.ui.play.drivers import ReplayDriver

        assert self.game is not None
        if self._why_paused and not self.game.run.paused:
            self._why_paused = self.game.presenter.caption = ""
        if (driver := self.driver) is None:
            if self.history and not self.game.run.paused:
                self.history.drop_later_edits()
            self.game.run.frame(seconds)
            return
        keep_driving = False
        try:
            keep_driving = driver.advance(seconds)
        except ScriptError:
            keep_driving = isinstance(driver, ReplayDriver)  # the recorded player also went on after this fault
            raise
        except InputError as error:
            self._session.notify(str(error), failed=True)
        finally:
            if self.driver is driver:
                self.game.presenter.caption = driver.caption
                if not keep_driving:
                    self.set_driver(None)

    def _on_tour_ended(self, title: str, why: str, failed: bool) -> None:
        self._why_paused = f"Paused. {why}"
        self.tour_ended.emit(title, why, failed)
        if failed:
            self._session.notify(why, failed=True)

    def _report_desync(self, recorder: "Recorder") -> None:
        from doorsmith.recordings import replay

        if desync := replay.describe_desync(recorder):
            self._session.notify(f"This is not quite as it was played: {desync}.", failed=True)

    def _on_quit(self) -> None:
        if not (self.driver or (self.recorder and self.recorder.run.paused)):  # a replay of picking Quit stays open
            self.stop()

    def _on_language(self) -> None:
        self.language = self.game.presenter.language.code if self.game else None
        self.state_changed.emit()

    def _on_whole_game(self) -> None:
        self.only = None
        self.state_changed.emit()

    def _on_fault(self, error: "ScriptError") -> None:
        self.faulted.emit(error)
        self.state_changed.emit()

    def _log_event(self, event: Event) -> None:
        details = ", ".join(f"{key}: {value}" for key, value in event.data.items())
        self._session.logged.emit(f"    {event.name}  {details}")
