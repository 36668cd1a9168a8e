"""Starting and stopping Play, and steering its time."""

from contextlib import suppress
from typing import Any, Literal

from PySide6.QtCore import QObject, Signal

from doorsmith.audio import open_device
from doorsmith.banks.build import Build
from doorsmith.core.events import Event
from doorsmith.core.loop import TICK
from doorsmith.core.problems import InputError
from doorsmith.model.sources import SceneSource
from doorsmith.model.tour import read_tour
from doorsmith.qt.game_widget import GameWidget
from doorsmith.recordings import replay
from doorsmith.recordings.recording import Recording
from doorsmith.recordings.tape import Footstep, Tape
from doorsmith.scenes.faults import ScriptError
from doorsmith.scenes.opening import Opening
from doorsmith_editor.analysis.checks import allowed_build
from doorsmith_editor.project.document import EditError
from doorsmith_editor.project.naming import counted
from doorsmith_editor.ui.play.pilots import Pilot, ReplayPilot, Seeker, TourPilot
from doorsmith_editor.ui.session import Session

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
        self.tape: Tape | None = None
        self.pilot: Pilot | None = None
        self.speed = 1.0
        self.only: SceneSource | None = None
        """The scene that is being played alone."""
        self.loadout = ""
        """The name of the set that Play from here begins with."""
        self.trail: list[Footstep] = []
        """Where the player has been before the present recording; and after Stop, in the whole run."""
        self._last: Recording | None = None
        self._session = session
        self._start: tuple[SceneSource | None, Opening] = (None, Opening())
        self._saves: dict[str, bytes] = {}  # they last from one Play to the next, and never reach the disk
        self._keeps_saves = True

    @property
    def running_as(self) -> Profile:
        return "scene" if self.only else "game"

    @property
    def has_recording(self) -> bool:
        return bool(self.tape or self._last)

    def recording(self) -> Recording | None:
        """Of the run up to now, or else of the last one."""
        return self.tape.so_far() if self.tape else self._last

    def play(self, profile: Profile | None = None, opening: Opening | None = None) -> None:
        session, opening = self._session, opening or Opening()
        scene = session.project.scenes_by_id().get(opening.scene or "", session.scene)
        self._play(scene if (profile or self.profile) == "scene" else None, opening)

    def restart(self) -> None:
        """Begin again as the last run began."""
        only, opening = self._start
        if only and not self._session.has(only):
            only = self._session.scene
        if opening.scene not in self._session.project.scenes_by_id():
            opening = Opening(loadout=opening.loadout)
        with self._session.attempt():
            self._play(only, opening)

    def show_tour(self, text: str, title: str) -> None:
        """Play a tour as Whole game, at normal speed, and leave the player in control at its end."""
        with self._session.attempt():
            steps = read_tour(text.encode(), title)
            self.play("game")
            if self.game:
                self.speed = 1.0
                self.hand_to(TourPilot(self.game.run, steps, title))

    def show_recording(self, recording: Recording, file: str) -> None:
        """Raises `InputError` or `EditError` if it does not fit the project."""
        only = self._session.project.find_scene(recording.only) if recording.only else None
        self.stop()
        if build := self.build_or_refuse(only):
            replay.try_opening(build, recording, file)
            self._launch(replay.begin(build, recording, **run_settings()), only, keeps_saves=False)
            self._start = only, recording.opening if recording.opening.state is None else Opening()
            self.replay_on()

    def replay_on(self) -> None:
        """Go on with the recorded input that lies ahead."""
        if self.tape and not isinstance(self.pilot, Seeker):
            self.tape.run.paused = False
            self.hand_to(ReplayPilot(self.tape, self._session.notify))

    def seek(self, beat: int) -> None:
        """Go to any point of the recording, and pause there. What lies ahead is kept until play goes on."""
        if tape := self.tape:
            self.hand_to(None)
            if beat < tape.position:
                tape.run.paused, tape = True, replay.rewound(tape, beat, **run_settings())
            self.hand_to(Seeker(tape, min(beat, len(tape.recording.beats)), self._arrive, tape is not self.tape))

    def hand_to(self, pilot: Pilot | None) -> None:
        if self.pilot:
            self.pilot.close()
        self.pilot = pilot
        if self.game:
            self.game.run.input.release_all()
            self.game.run.bot_task = None
            self.game.caption = pilot.caption if pilot else ""
        self.state_changed.emit()

    def go_on_with(self, tape: Tape) -> None:
        """Put another run in the present one's place."""
        assert self.game is not None
        old, self.tape = self.game.run, tape
        old.stage.events.clear()  # its last hooks are no news
        self.game.show_run(tape.run)
        with suppress(ScriptError):
            old.close()
        self._listen(tape)

    def toggle_pause(self) -> None:
        if self.game and not isinstance(self.pilot, Seeker):
            self.game.run.paused = not self.game.run.paused
            self.state_changed.emit()

    def step(self) -> None:
        """Pause, and run one tick. After a rewind it is the tick that was played, and what lies ahead is kept."""
        if (tape := self.tape) and self.pilot is None and tape.position < len(tape.recording.beats):
            self.seek(tape.position + 1)
        elif (game := self.game) and not isinstance(self.pilot, Seeker):
            run = game.run
            run.paused = False
            game.let_pass(lambda: self._drive(_WHOLE_FADE if run.holding else TICK))
            run.paused = True
            self.state_changed.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.state_changed.emit()

    def stop(self) -> None:
        if not (self.game and self.tape):
            return
        self.hand_to(None)
        game, tape, self.game, self.tape = self.game, self.tape, None, None
        self._last, self.trail = tape.so_far(), self.trail + tape.trail[: tape.position]
        game.stop()
        if self._keeps_saves:
            self._saves = tape.saves.contents()
        self.stopped.emit(game)
        game.deleteLater()
        self.state_changed.emit()

    def shut_down(self) -> None:
        self.stop()
        self.closing.emit()

    def build(self, only: SceneSource | None) -> Build:
        return allowed_build(self._session.check(), self._session.document.compiler, only)

    def build_or_refuse(self, only: SceneSource | None) -> Build | None:
        session = self._session
        try:
            build = self.build(only)
        except InputError as error:
            session.notify(f"Play is held up by {counted(len(error.problems), 'error')}. See Problems.", failed=True)
            self.blocked.emit()
            return None
        return build if session.may_run() else None

    def _play(self, only: SceneSource | None, opening: Opening) -> None:
        self.stop()
        if build := self.build_or_refuse(only):
            if opening.scene and opening.scene in build.left_out:
                raise EditError(f"{build.left_out[opening.scene]} is a draft, so play it as Open scene.")
            recording, self._start = Recording(opening, only.model.id if only else None, self._saves), (only, opening)
            self._launch(replay.begin(build, recording, **run_settings()), only, keeps_saves=True)

    def _launch(self, tape: Tape, only: SceneSource | None, keeps_saves: bool) -> None:
        self.tape, self.only, self._keeps_saves, self.trail = tape, only, keeps_saves, []
        self._session.logged.emit(f"Play: {PROFILES[self.running_as]}")
        self._listen(tape)
        self.game = game = GameWidget(tape.run, lambda: self.build(None))
        game.advance, game.dims_when_paused = self._advance, False
        game.widened.connect(self._note_whole_game)
        game.quit_wanted.connect(self._quit)
        game.faulted.connect(self._report)
        tape.replaying = bool(tape.recording.beats)
        game.start()
        self.started.emit(game)
        self.state_changed.emit()

    def _listen(self, tape: Tape) -> None:
        tape.run.stage.events.on("*", self._hear)
        for name in ("notice", "log"):
            tape.run.stage.notices.on(name, lambda notice: self._session.logged.emit(notice["text"]))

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
            going = isinstance(pilot, ReplayPilot)  # whoever played went on too
            raise
        except InputError as error:
            self._session.notify(str(error), failed=True)
        finally:
            self.game.caption = pilot.caption
            if not going:
                self.hand_to(None)

    def _arrive(self, tape: Tape) -> None:
        if tape is not self.tape:
            self.go_on_with(tape)
        tape.run.paused = True
        if words := replay.verdict(tape):
            self._session.notify(f"This is not quite as it was played: {words}.", failed=True)

    def _quit(self) -> None:
        if not (self.pilot or (self.tape and self.tape.run.paused)):  # a replay of picking Quit stays open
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


def run_settings() -> dict[str, Any]:
    return {"open_output": open_device, "script_seconds": SCRIPT_SECONDS}
