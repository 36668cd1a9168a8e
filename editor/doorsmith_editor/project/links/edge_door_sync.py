"""Keeping edge doors up to date as scenes are painted, resized and registered."""

from doorsmith.model.game.settings import GameModel
from doorsmith.model.io.project_files import scene_path
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.project.document.changes import CellsChanged, DocumentChange, HistoryChanged, ModelChanged
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.links.edge_doors import rebuild_edge_doors

_MAP_FIELDS = ("size", "tile_size", "layers", "world", "seed")


def sync_edge_doors(document: Document) -> None:
    """Listen to a document, so that an undo step that changes a scene's edge also rebuilds the doors there."""
    document.listeners.append(_EdgeDoorSync(document).on_change)


class _EdgeDoorSync:
    """Collects the scenes that a step touches, and adds the rebuilding of their edge doors to that step."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._touched: dict[SceneSource, None] = {}

    def on_change(self, change: DocumentChange) -> None:
        if self._document.history.in_step:
            self._touched |= {each: None for each in self._affected_scenes(change) if _is_placed(each)}
            return
        # Any other change outside a step is an undo, a redo or a cancel, which restores the doors itself.
        touched = self._touched
        self._touched = {}
        if touched and isinstance(change, HistoryChanged):
            self._amend_last_step(list(touched))

    def _affected_scenes(self, change: DocumentChange) -> list[SceneSource]:
        scenes = self._document.project.scenes
        if isinstance(change, CellsChanged):
            return [change.source]
        if not isinstance(change, ModelChanged):
            return []
        if isinstance(change.source, SceneSource):
            return [change.source] if change.touches(*_MAP_FIELDS) else []
        if isinstance(change.before, GameModel) and not change.touches("tile_size", "world", "seed"):
            paths = map(scene_path, sorted(set(change.before.scenes) ^ set(change.source.model.scenes)))
            return [scenes[path] for path in paths if path in scenes]
        is_tileset = change.source.path in self._document.project.tilesets
        return list(scenes.values()) if is_tileset or isinstance(change.before, GameModel) else []

    def _amend_last_step(self, scenes: list[SceneSource]) -> None:
        history = self._document.history
        if step := history.next_undo:
            own_key = step.merge
            step.merge = self  # steps with one key become one
            try:
                with history.step(step.label, self):
                    rebuild_edge_doors(self._document, scenes)
            finally:
                step.merge = own_key


def _is_placed(scene: SceneSource) -> bool:
    return bool(scene.model.editor and scene.model.editor.world)
