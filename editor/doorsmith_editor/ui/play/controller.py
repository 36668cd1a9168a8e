"""Starting and stopping Play, and steering its time."""

from contextlib import suppress
from typing import Literal

from PySide6.QtCore import QObject, Signal

from doorsmith.audio import open_device
from doorsmith.backends.qt.game_widget import GameWidget
from doorsmith.banks.build import Build
from doorsmith.core.events import Event
from doorsmith.core.loop import TICK
from doorsmith.core.problems import InputError
from doorsmith.host import Host, desktop_host
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.project.tour import read_tour
from doorsmith.recordings import replay
from doorsmith.recordings.recorder import Recorder, TrailPoint
from doorsmith.recordings.recording import Recording
from doorsmith.scenes.faults import ScriptError
from doorsmith.scenes.start_options import StartOptions
from doorsmith_editor.analysis.checks.run import build_if_no_errors
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.ui.play.drivers import PlayDriver, ReplayDriver, SeekDriver, TourDriver
from doorsmith_editor.ui.state.session import Session

Profile = Literal["scene", "game"]
PROFILES: dict[Profile, str] = {"scene": "Open scene", "game": "Whole game"}
SCRIPT_SECONDS = 1.0  # the window cannot answer meanwhile, and Stop must work within two
_WHOLE_FADE = 10.0


class PlayController(QObject):
    """Plays what is in memory, saved or not. A run works on compiled copies, so it can change no document.

    A rewind or a live edit puts a new run in the same `game`, so do not keep `game.run`.
    """

    started = Signal(GameWidget)
    stopped = Signal(GameWidget)
    blocked = Signal()
    faulted = Signal(ScriptError)
    state_changed = Signal()
    closing = Signal()
    framed = Signal()
    """The game's time has been let pass for one frame."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.profile: Profile = "scene"
        self.game: GameWidget | None = None
        self.recorder: Recorder | None = None
        self.pilot: PlayDriver | None = None
        self.speed = 1.0
        self.only: SceneSource | None = None
        """The scene that is being played alone."""
        self.loadout = ""
        """The name of the set that Play from here begins with."""
        self.trail: list[TrailPoint] = []
        """Where the player has been before the present recording; and after Stop, in the whole run."""
        self._last: Recording | None = None
        self._session = session
        self._start: tuple[SceneSource | None, StartOptions] = (None, StartOptions())
        self._saves: dict[str, bytes] = {}  # they last from one Play to the next, and never reach the disk
        self._keeps_saves = True

    @property
    def running_as(self) -> Profile:
        return "scene" if self.only else "game"

    @property
    def has_recording(self) -> bool:
        return bool(self.recorder or self._last)

    def recording(self) -> Recording | None:
        """Of the run up to now, or else of the last one."""
        return self.recorder.recorded_so_far() if self.recorder else self._last

    def play(self, profile: Profile | None = None, opening: StartOptions | None = None) -> None:
        session, opening = self._session, opening or StartOptions()
        scene = session.project.scenes_by_id().get(opening.scene or "", session.scene)
        self._play(scene if (profile or self.profile) == "scene" else None, opening)

    def restart(self) -> None:
        """Begin again as the last run began."""
        only, opening = self._start
        if only and not self._session.has(only):
            only = self._session.scene
        if opening.scene not in self._session.project.scenes_by_id():
            opening = StartOptions(loadout=opening.loadout)
        with self._session.attempt():
            self._play(only, opening)

    def show_tour(self, text: str, title: str) -> None:
        """Play a tour as Whole game, at normal speed, and leave the player in control at its end."""
        with self._session.attempt():
            steps = read_tour(text.encode(), title)
            self.play("game")
            if self.game:
                self.speed = 1.0
                self.hand_to(TourDriver(self.game.run, steps, title))

    def show_recording(self, recording: Recording, file: str) -> None:
        """Raises `InputError` or `EditError` if it does not fit the project."""
        only = self._session.project.find_scene(recording.only) if recording.only else None
        self.stop()
        if build := self.build_or_refuse(only):
            replay.check_start_state(build, recording, file)
            self._launch(replay.start_recorded_run(build, recording, play_host()), only, keeps_saves=False)
            self._start = only, recording.opening if recording.opening.state is None else StartOptions()
            self.replay_on()

    def replay_on(self) -> None:
        """Go on with the recorded input that lies ahead."""
        if self.recorder and not isinstance(self.pilot, SeekDriver):
            self.recorder.run.paused = False
            self.hand_to(ReplayDriver(self.recorder, self._session.notify))

    def seek(self, beat: int) -> None:
        """Go to any point of the recording, and pause there. What lies ahead is kept until play goes on."""
        if recorder := self.recorder:
            self.hand_to(None)
            if beat < recorder.position:
                recorder.run.paused, recorder = True, replay.rewind_run(recorder, beat, play_host())
            self.hand_to(
                SeekDriver(
                    recorder, min(beat, len(recorder.recording.steps)), self._arrive, recorder is not self.recorder
                )
            )

    def hand_to(self, pilot: PlayDriver | None) -> None:
        if self.pilot:
            self.pilot.close()
        self.pilot = pilot
        if self.game:
            self.game.run.input.release_all()
            self.game.run.bot_task = None
            self.game.presenter.caption = pilot.caption if pilot else ""
        self.state_changed.emit()

    def go_on_with(self, recorder: Recorder) -> None:
        """Put another run in the present one's place."""
        assert self.game is not None
        old, self.recorder = self.game.run, recorder
        old.context.events.clear()  # its last hooks are no news
        self.game.presenter.replace_run(recorder.run)
        with suppress(ScriptError):
            old.close()
        self._listen(recorder)

    def toggle_pause(self) -> None:
        if self.game and not isinstance(self.pilot, SeekDriver):
            self.game.run.paused = not self.game.run.paused
            self.state_changed.emit()

    def step(self) -> None:
        """Pause, and run one tick. After a rewind it is the tick that was played, and what lies ahead is kept."""
        if (recorder := self.recorder) and self.pilot is None and recorder.position < len(recorder.recording.steps):
            self.seek(recorder.position + 1)
        elif (game := self.game) and not isinstance(self.pilot, SeekDriver):
            run = game.run
            run.paused = False
            game.presenter.catch_faults(lambda: self._drive(_WHOLE_FADE if run.holding else TICK))
            run.paused = True
            self.state_changed.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.state_changed.emit()

    def stop(self) -> None:
        if not (self.game and self.recorder):
            return
        self.hand_to(None)
        game, recorder, self.game, self.recorder = self.game, self.recorder, None, None
        self._last, self.trail = recorder.recorded_so_far(), self.trail + recorder.trail[: recorder.position]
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
        return build_if_no_errors(self._session.check(), self._session.document.compiler, only)

    def build_or_refuse(self, only: SceneSource | None) -> Build | None:
        session = self._session
        try:
            build = self.build(only)
        except InputError as error:
            session.notify(f"Play is held up by {counted(len(error.problems), 'error')}. See Problems.", failed=True)
            self.blocked.emit()
            return None
        return build if session.may_run() else None

    def _play(self, only: SceneSource | None, opening: StartOptions) -> None:
        self.stop()
        if build := self.build_or_refuse(only):
            if opening.scene and opening.scene in build.left_out:
                raise EditError(f"{build.left_out[opening.scene]} is a draft, so play it as Open scene.")
            recording, self._start = Recording(opening, only.model.id if only else None, self._saves), (only, opening)
            self._launch(replay.start_recorded_run(build, recording, play_host()), only, keeps_saves=True)

    def _launch(self, recorder: Recorder, only: SceneSource | None, keeps_saves: bool) -> None:
        self.recorder, self.only, self._keeps_saves, self.trail = recorder, only, keeps_saves, []
        self._session.logged.emit(f"Play: {PROFILES[self.running_as]}")
        self._listen(recorder)
        self.game = game = GameWidget(recorder.run, lambda: self.build(None))
        game.presenter.advance = self._advance
        game.presenter.dims_when_paused = False
        game.became_whole_game.connect(self._note_whole_game)
        game.quit_wanted.connect(self._quit)
        game.faulted.connect(self._report)
        recorder.replaying = bool(recorder.recording.steps)
        game.start()
        self.started.emit(game)
        self.state_changed.emit()

    def _listen(self, recorder: Recorder) -> None:
        recorder.run.context.events.on("*", self._hear)
        for name in ("notice", "log"):
            recorder.run.context.notices.on(name, lambda notice: self._session.logged.emit(notice["text"]))

    def _advance(self, seconds: float) -> None:
        try:
            self._drive(seconds * self.speed)
        finally:
            self.framed.emit()

    def _drive(self, seconds: float) -> None:
        assert self.game is not None
        if (pilot := self.pilot) is None:
            self.game.run.frame(seconds)
            return
        going = False
        try:
            going = pilot.advance(seconds)
        except ScriptError:
            going = isinstance(pilot, ReplayDriver)  # whoever played went on too
            raise
        except InputError as error:
            self._session.notify(str(error), failed=True)
        finally:
            self.game.presenter.caption = pilot.caption
            if not going:
                self.hand_to(None)

    def _arrive(self, recorder: Recorder) -> None:
        if recorder is not self.recorder:
            self.go_on_with(recorder)
        recorder.run.paused = True
        if words := replay.describe_desync(recorder):
            self._session.notify(f"This is not quite as it was played: {words}.", failed=True)

    def _quit(self) -> None:
        if not (self.pilot or (self.recorder and self.recorder.run.paused)):  # a replay of picking Quit stays open
            self.stop()

    def _note_whole_game(self) -> None:
        self.only = None
        self.state_changed.emit()

    def _report(self, error: ScriptError) -> None:
        self.faulted.emit(error)
        self.state_changed.emit()

    def _hear(self, event: Event) -> None:
        details = ", ".join(f"{key}: {value}" for key, value in event.data.items())
        self._session.logged.emit(f"    {event.name}  {details}")


def play_host() -> Host:
    return desktop_host(open_output=open_device, script_seconds=SCRIPT_SECONDS)
