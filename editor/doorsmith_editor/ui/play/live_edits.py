"""Hot reload: applying edits to the running game."""

from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Signal

from doorsmith.backends.qt.game_widget import GameWidget
from doorsmith.banks.build import Build
from doorsmith.core.problems import InputError
from doorsmith.model.io.media import IMAGE_SUFFIXES
from doorsmith.recordings import replay
from doorsmith.recordings.hot_reload import carry_state_over, same_gameplay
from doorsmith.recordings.recorder import Recorder
from doorsmith.recordings.recording import Recording
from doorsmith.scenes.faults import ScriptError
from doorsmith.scenes.start_options import StartOptions
from doorsmith_editor.ui.play.controller import PlayController
from doorsmith_editor.ui.state.session import Session

_POLL_MS = 200
_BEFORE_AN_EDIT = "This is the game as it was before an edit. If you play on from here, the edit is applied again."


class LiveEdits(QObject):
    """Polls for edits during Play. The edited game goes on as a new run, with the old state and a new recording."""

    changed = Signal()

    def __init__(self, session: Session, play: PlayController) -> None:
        super().__init__(play)
        self.refusal = ""
        """Why the latest edits are not in the running game at all."""
        self.unapplied: list[str] = []
        """Descriptions of the edits that only a restart would show."""
        self._session = session
        self._play = play
        self._edited = self._needs_new_run = self._changed_profile = False
        self._latest_build: Build | None = None
        """What the last edit made. A run of any other has been rewound to before that edit."""
        self._last_script_stamps: dict[str, object] = {}
        self._image_stamps: dict[str, object] = {}
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        session.edit_finished.connect(self._on_edit)
        play.started.connect(self._on_started)
        play.stopped.connect(self._on_stopped)

    @property
    def warning(self) -> str:
        if self._play.history and self._play.history.has_later_edits:
            return _BEFORE_AN_EDIT
        return self.refusal or " ".join(self.unapplied[-3:])

    def _on_started(self, game: GameWidget) -> None:
        game.became_whole_game.connect(self._on_whole_game)
        self._edited = False
        self._needs_new_run = self._changed_profile = False
        self._latest_build = None
        self._last_script_stamps = self._script_stamps()
        self._image_stamps = self._stamps_of_images()
        self._timer.start()

    def _on_stopped(self) -> None:
        self._timer.stop()
        self.unapplied = []
        self._set_refusal("")

    def _on_whole_game(self) -> None:
        """A recording is of one profile, so switching to Whole game must start another."""
        self._edited = self._needs_new_run = self._changed_profile = True

    def _on_edit(self) -> None:
        self._edited = True

    def _script_stamps(self) -> dict[str, object]:
        files = self._session.project.files
        return {path: files.stamp(path) for path in files.find("scripts", ".py")}

    def _stamps_of_images(self) -> dict[str, object]:
        files = self._session.project.files
        return {path: files.stamp(path) for path in files.find("assets", *IMAGE_SUFFIXES)}

    def _poll(self) -> None:
        recorder = self._play.recorder
        if (stamps := self._script_stamps()) != self._last_script_stamps:
            self._last_script_stamps = stamps
            self._edited = True
            self._needs_new_run = True
        history = self._play.history
        is_outdated = history and self._latest_build and history.current.run.context.build is not self._latest_build
        if history and is_outdated and not history.has_later_edits:  # the designer plays on from before an edit
            self._latest_build = None
            self._edited = self._needs_new_run = True
        if recorder is None or not self._edited or self._session.document.history.in_step:
            return
        if recorder.run.failure or recorder.run.context.faults.halted:
            self._set_refusal("This run cannot go on, so the edit is not in it.")
        elif not (recorder.run.holding or recorder.run.saving.busy or self._play.is_seeking):
            self._edited = False
            try:
                self._apply(recorder)
            except InputError as error:
                self._set_refusal(f"The edit is not in the running game: {error.problems[0]}")
        elif recorder.run.paused and recorder.run.holding:
            self._set_refusal("The edit will be applied when this change of scene is over.")

    def _apply(self, old: Recorder) -> None:
        play = self._play
        context = old.run.context
        if play.only and not self._session.has(play.only):
            self._set_refusal(f"{context.scene.name} has been deleted, so the edit is not in the running game.")
            return
        build = play.build(play.only)
        play.take_translations(build)
        stamps = self._stamps_of_images()
        is_redrawn = any(stamps.get(path) != self._image_stamps.get(path) for path in build.assets)
        if not (self._needs_new_run or is_redrawn) and same_gameplay(context.build, build):
            self._set_refusal("")
            return
        if context.scene.model.identity not in [entry.save_index.uid or entry.id for entry in build.banks]:
            self._set_refusal(f"The game no longer has the scene {context.scene_id!r}, so the edit is not in this run.")
            return
        with context.faults.overlooked():
            state, unapplied = carry_state_over(context.snapshot(), context.build, build)
        only = play.only.model.id if play.only else None
        start = Recording(StartOptions(state=state, edited=True), only, old.saves.contents())
        new = replay.start_recorded_run(build, start, play.host())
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
        play.go_on_edited(new, keeps_history=not self._changed_profile)
        self._changed_profile = False
        self._latest_build = build
        self._image_stamps = stamps
        self._needs_new_run = False
        self.unapplied = list(dict.fromkeys(self.unapplied + unapplied))
        self._session.logged.emit("The running game is up to date.")
        self._set_refusal("")

    def _set_refusal(self, reason: str) -> None:
        self.refusal = reason
        self.changed.emit()
