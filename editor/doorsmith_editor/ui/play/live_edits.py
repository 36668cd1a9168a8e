"""Bringing edits into the running game."""

from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Signal

from doorsmith.backends.qt.game_widget import GameWidget
from doorsmith.core.problems import InputError
from doorsmith.recordings import replay
from doorsmith.recordings.hot_reload import carry_state_over, same_gameplay
from doorsmith.recordings.recorder import Recorder
from doorsmith.recordings.recording import Recording
from doorsmith.scenes.faults import ScriptError
from doorsmith.scenes.start_options import StartOptions
from doorsmith_editor.ui.play.controller import PlayController, play_host
from doorsmith_editor.ui.play.drivers import SeekDriver
from doorsmith_editor.ui.state.session import Session

_LOOK_MS = 200


class LiveEdits(QObject):
    """An edited game goes on as a new run, from the old one's state, and so begins a new recording."""

    changed = Signal()

    def __init__(self, session: Session, play: PlayController) -> None:
        super().__init__(play)
        self.refusal = ""
        """Why the latest edits are not in the running game at all."""
        self.unapplied: list[str] = []
        """What of the edits so far only a restart would show."""
        self._session, self._play = session, play
        self._edited = self._forced = False
        self._scripts: dict[str, object] = {}
        self._timer = QTimer(self, interval=_LOOK_MS)
        self._timer.timeout.connect(self._look)
        session.edit_finished.connect(self._note_edit)
        play.started.connect(self._begin)
        play.stopped.connect(self._end)

    @property
    def warning(self) -> str:
        return self.refusal or " ".join(self.unapplied[-3:])

    def _begin(self, game: GameWidget) -> None:
        game.became_whole_game.connect(self._begin_anew)
        self._edited, self._forced, self._scripts = False, False, self._script_stamps()
        self._timer.start()

    def _end(self) -> None:
        self._timer.stop()
        self.unapplied = []
        self._refuse("")

    def _begin_anew(self) -> None:
        """A recording is of one profile, so going through as Whole game begins another."""
        self._edited = self._forced = True

    def _note_edit(self) -> None:
        self._edited = True

    def _script_stamps(self) -> dict[str, object]:
        files = self._session.project.files
        return {path: files.stamp(path) for path in files.find("scripts", ".py")}

    def _look(self) -> None:
        recorder = self._play.recorder
        if (stamps := self._script_stamps()) != self._scripts:
            self._scripts, self._edited, self._forced = stamps, True, True
        if recorder is None or not self._edited or self._session.document.history.in_step:
            return
        if recorder.run.failure or recorder.run.context.faults.halted:
            self._refuse("This run cannot go on, so the edit is not in it.")
        elif not (recorder.run.holding or recorder.run.saving.busy or isinstance(self._play.pilot, SeekDriver)):
            self._edited = False
            try:
                self._apply(recorder)
            except InputError as error:
                self._refuse(f"The edit is not in the running game: {error.problems[0]}")
        elif recorder.run.paused and recorder.run.holding:
            self._refuse("The edit will be applied when this change of scene is over.")

    def _apply(self, old: Recorder) -> None:
        play, context = self._play, old.run.context
        if play.only and not self._session.has(play.only):
            self._refuse(f"{context.scene.name} has been deleted, so the edit is not in the running game.")
            return
        build = play.build(play.only)
        if not self._forced and same_gameplay(context.build, build):
            self._refuse("")
            return
        if context.scene.model.identity not in [entry.save_index.uid or entry.id for entry in build.banks]:
            self._refuse(f"The game no longer has the scene {context.scene_id!r}, so the edit is not in this run.")
            return
        with context.faults.overlooked():
            state, unapplied = carry_state_over(context.snapshot(), context.build, build)
        only = play.only.model.id if play.only else None
        start = Recording(StartOptions(state=state, edited=True), only, old.saves.contents())
        new = replay.start_recorded_run(build, start, play_host())
        try:
            new.run.frame(0)  # here, so that a script which now fails leaves the old run as it was
            if new.run.failure:
                raise replay.replay_error(new.run.failure)
        except InputError:
            with suppress(ScriptError):
                new.run.close()
            raise
        new.run.paused = old.run.paused
        new.run.log.extendleft(reversed(old.run.log))
        play.hand_to(None)
        play.trail += old.trail[: old.position]
        play.go_on_with(new)
        self._forced, self.unapplied = False, list(dict.fromkeys(self.unapplied + unapplied))
        self._session.logged.emit("The running game is up to date. A new recording begins here.")
        self._refuse("")

    def _refuse(self, words: str) -> None:
        self.refusal = words
        self.changed.emit()
