"""The open project, as all its views share it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import ValidationError
from PySide6.QtCore import QObject, QTimer, Signal

from doorsmith.core.incremental import IncrementalTask
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.game.settings import GameModel
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.schema.base import Facing
from doorsmith.model.schema.error_messages import BadValue, explain_error
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.project.document.changes import (
    CellsChanged,
    DocumentChange,
    FilesChanged,
    HistoryChanged,
    ModelChanged,
)
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.edits.entity_edits import positions
from doorsmith_editor.ui.rendering.art_cache import ArtCache
from doorsmith_editor.ui.tasks.time_sliced import TimeSlicedTask

if TYPE_CHECKING:
    from doorsmith_editor.solver.report.verdict import Verdict

_CHECK_DELAY_MS = 120


class WireSelection(NamedTuple):
    """A wire of the graph, known by any of its links, so that it stays selected as its doors come and go."""

    links: frozenset[tuple[SceneSource, str]]
    """Each is a scene, and a door's id or where a travel action is."""
    far_side: Facing
    """The side of the far scene at which it arrives."""


@dataclass(frozen=True)
class Selection:
    """What the inspector shows: a project file, and any names within it."""

    source: Source[Any]
    names: tuple[str, ...] = ()
    """Entities and places, if `source` is a scene."""
    wire: WireSelection | None = None
    """If there is one, `source` is the game."""


class Session(QObject):
    """Holds the document, the selection and the problems, and the signals through which views coordinate."""

    changed = Signal(object)
    """Carries a `DocumentChange`."""
    edit_finished = Signal()
    """An edit is complete: a step ended, or was undone or redone, or the project was saved."""
    models_edited = Signal()
    """Follows `edit_finished`, unless the edit only painted cells. For panels that show nothing of those."""
    about_to_run = Signal()
    """The project's scripts are about to run, in this process."""
    closed = Signal()
    art_changed = Signal()
    selection_changed = Signal()
    problems_changed = Signal()
    verdict_changed = Signal()
    notified = Signal(str, bool)
    """A message for the user, and whether it reports a failure."""
    logged = Signal(str)
    logic_requested = Signal(object, object, str, str)
    """Asks for a Logic tab: a source, an entity's id or None, a section and a member of it."""
    clips_requested = Signal(object)
    """Asks for the editor of the clips of the selection, given its `ComponentOwner`."""
    translation_requested = Signal(str, str)
    """Asks for the Languages tab, at a PO file and a line of it."""
    uses_requested = Signal(object)
    """Asks for the uses of a `Symbol` to be listed."""
    scene_requested = Signal(object, object)
    """Asks for a scene's canvas, and for an entity or a place in it to be shown if the second is not None."""

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.project = document.project
        self.art_cache = ArtCache(self.project)
        self.project_index = ProjectIndex(self.project)
        self.problems: list[Problem] = []
        self.verdict: Verdict | None = None
        """The solver's latest result. It is kept while the game is being solved again."""
        self.selection = Selection(self.project.game)
        self.scene = next(iter(self.project.all_scenes()), None)
        """The scene last opened or selected: the one that Open scene plays."""
        self.ask_to_run: Callable[[], bool] = lambda: True
        self._change_kinds: set[type] = set()
        """Since the last edit was finished."""
        self._check_task = TimeSlicedTask(self, document.history, self._check_in_steps, self._set_problems)
        # Counted from the next turn of the event loop, or the first check would fall due before the window is drawn.
        self._first_check = QTimer(self, singleShot=True)
        self._first_check.timeout.connect(self._check_soon)
        self._first_check.start(0)
        document.listeners.append(self._on_change)

    def close(self) -> None:
        self._first_check.stop()
        self._check_task.stop()
        self.closed.emit()
        self.document.listeners.remove(self._on_change)

    def select(self, source: Source[Any], names: Iterable[str] = ()) -> None:
        if isinstance(source, SceneSource):
            self.scene = source
        self._set_selection(Selection(source, tuple(names)))

    def select_wire(self, wire: WireSelection) -> None:
        self._set_selection(Selection(self.project.game, wire=wire))

    def _set_selection(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def selected_in(self, scene: SceneSource) -> tuple[str, ...]:
        return self.selection.names if self.selection.source is scene else ()

    def open_scene(self, scene: SceneSource, name: str | None = None) -> None:
        self.scene_requested.emit(scene, name)

    def has(self, source: Source[Any]) -> bool:
        project = self.project
        collections: tuple[dict[str, Any], ...] = (project.scenes, project.archetypes, project.tilesets)
        return source is project.game or any(collection.get(source.path) is source for collection in collections)

    def check(self) -> list[Problem]:
        """Run the checks now. Views are not told during a gesture, which may still be cancelled."""
        from doorsmith_editor.analysis.checks.run import find_problems

        problems = find_problems(self.project_index, self.document.compiler)
        if self.document.history.in_step:
            self._check_soon()
        else:
            self._set_problems(problems)
        return problems

    def all_problems(self) -> list[Problem]:
        """The solver's findings, and then the checks'. Only the checks' errors block Play and export."""
        files = {scene.model.id: scene.path for scene in self.project.registered()}
        found = [*(self.verdict.problems(self.project.game.path, files) if self.verdict else ()), *self.problems]
        distinct: dict[object, Problem] = {}
        for each in found:  # two faults of one entity may be told in the same words
            distinct.setdefault((each.severity, each.file, each.subject or each.where, each.message), each)
        return list(distinct.values())

    def may_run(self) -> bool:
        """Call before anything that runs the project's scripts. False if the user declines."""
        if agreed := self.ask_to_run():
            self.about_to_run.emit()
        return agreed

    def refresh_files(self) -> None:
        """Call when images, sounds, scripts or tours have changed on disk."""
        self.project_index.scripts.refresh()
        self.document.note_files_changed()

    def refresh_scripts(self) -> None:
        if self.project_index.scripts.refresh():
            self._check_soon()
            self.edit_finished.emit()

    def notify(self, text: str, failed: bool = False) -> None:
        self.notified.emit(text, failed)
        self.logged.emit(text)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Turn a refused edit or a bad file into a notice."""
        try:
            yield
        except (EditError, InputError) as error:
            self.notify(str(error), failed=True)
        except BadValue as error:
            self.notify(f"That value does not fit: {error.cause}", failed=True)
        except ValidationError as error:
            self.notify(f"That value does not fit: {explain_error(GameModel, error.errors()[0])}", failed=True)

    def _check_in_steps(self) -> IncrementalTask[list[Problem]]:
        from doorsmith_editor.analysis.checks.run import find_problems_in_steps

        return find_problems_in_steps(self.project_index, self.document.compiler)

    def _check_soon(self) -> None:
        self._check_task.start(_CHECK_DELAY_MS)

    def _set_problems(self, problems: list[Problem]) -> None:
        self._check_task.stop()
        self.problems = problems
        self.problems_changed.emit()

    def _on_change(self, change: DocumentChange) -> None:
        if _changes_art(change):
            self.art_cache = ArtCache(self.project)
            self.art_changed.emit()
        if isinstance(change, HistoryChanged):
            self.project_index.refresh()
            self._prune_selection()
            self._check_soon()
            kinds, self._change_kinds = self._change_kinds, set()
            self.edit_finished.emit()
            if kinds != {CellsChanged}:
                self.models_edited.emit()
        else:
            self._change_kinds.add(type(change))
            self.changed.emit(change)

    def _prune_selection(self) -> None:
        source = self.selection.source
        names = self.selection.names
        if self.scene is None or not self.has(self.scene):
            self.scene = next(iter(self.project.all_scenes()), None)
        if not self.has(source):
            self.select(self.project.game)
        elif isinstance(source, SceneSource) and names:
            self.select(source, filter(positions(source).__contains__, names))


def _changes_art(change: DocumentChange) -> bool:
    if isinstance(change, ModelChanged) and isinstance(change.before, GameModel):
        return change.touches("tile_size", "player", "world")
    return isinstance(change, ModelChanged | FilesChanged) and not isinstance(change.source, SceneSource)
