"""Starting and stopping Play."""

from typing import Literal

from PySide6.QtCore import QObject, Signal

from doorsmith.audio import open_device
from doorsmith.banks.build import Build
from doorsmith.core.events import Event
from doorsmith.core.problems import InputError
from doorsmith.model.sources import SceneSource
from doorsmith.model.tour import read_tour
from doorsmith.qt.game_widget import GameWidget
from doorsmith.run import Run
from doorsmith.save import MemoryStorage
from doorsmith.scenes.faults import ScriptError
from doorsmith_editor.analysis.checks import checked_build
from doorsmith_editor.project.naming import counted
from doorsmith_editor.ui.play.pilots import Pilot, TourPilot
from doorsmith_editor.ui.session import Session

Profile = Literal["scene", "game"]
PROFILES: dict[Profile, str] = {"scene": "Open scene", "game": "Whole game"}
_SCRIPT_SECONDS = 1.0  # the window cannot answer meanwhile, and Stop must work within two


class PlayController(QObject):
    """Plays what is in memory, saved or not. A run works on compiled copies, so it can change no document."""

    started = Signal(GameWidget)
    stopped = Signal(GameWidget)
    blocked = Signal()
    faulted = Signal(ScriptError)
    state_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.profile: Profile = "scene"
        self.game: GameWidget | None = None
        self.running_as: Profile = "scene"
        self.pilot: Pilot | None = None
        self._session = session
        self._saves = MemoryStorage()  # they last from one Play to the next, and never reach the disk

    def play(self, profile: Profile | None = None) -> None:
        session, profile = self._session, profile or self.profile
        self.stop()
        try:
            build = self._build(session.scene if profile == "scene" else None)
        except InputError as error:
            session.notify(f"Play is held up by {counted(len(error.problems), 'error')}. See Problems.", failed=True)
            session.check()
            self.blocked.emit()
            return
        session.logged.emit(f"Play: {PROFILES[profile]}")
        run = Run(build, storage=self._saves, open_output=open_device, script_seconds=_SCRIPT_SECONDS)
        run.stage.events.on("*", self._hear)
        for name in ("notice", "log"):
            run.stage.notices.on(name, lambda notice: session.logged.emit(notice["text"]))
        self.game, self.running_as = GameWidget(run, lambda: self._build(None)), profile
        self.game.widened.connect(self._note_whole_game)
        self.game.quit_wanted.connect(self.stop)
        self.game.faulted.connect(self._report)
        self.pilot, self.game.advance = None, self._advance
        self.game.start()
        self.started.emit(self.game)
        self.state_changed.emit()

    def show_tour(self, text: str, title: str) -> None:
        """Play a tour as Whole game, at normal speed, and leave the player in control at its end."""
        with self._session.attempt():
            steps = read_tour(text.encode(), title)
            self.play("game")
            if self.game:
                self.pilot = TourPilot(self.game.run, steps, title)

    def _advance(self, seconds: float) -> None:
        assert self.game is not None
        pilot, self.pilot = self.pilot, None
        if pilot is None:
            self.game.run.frame(seconds)
        else:
            with self._session.attempt():
                self.pilot = pilot if pilot.advance(seconds) else None
        self.game.caption = self.pilot.caption if self.pilot else ""

    def toggle_pause(self) -> None:
        if self.game:
            self.game.run.paused = not self.game.run.paused
            self.state_changed.emit()

    def stop(self) -> None:
        game, self.game = self.game, None
        if game:
            game.stop()
            self.stopped.emit(game)
            game.deleteLater()
            self.state_changed.emit()

    def _build(self, only: SceneSource | None) -> Build:
        return checked_build(self._session.survey, self._session.document.compiler, only)

    def _note_whole_game(self) -> None:
        self.running_as = "game"
        self.state_changed.emit()

    def _report(self, error: ScriptError) -> None:
        self.faulted.emit(error)
        self.state_changed.emit()

    def _hear(self, event: Event) -> None:
        details = ", ".join(f"{key}: {value}" for key, value in event.data.items())
        self._session.logged.emit(f"    {event.name}  {details}")
