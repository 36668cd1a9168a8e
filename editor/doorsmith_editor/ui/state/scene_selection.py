"""Selecting several scenes at once."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.ui.state.session import Session


class SceneSelection(QObject):
    """The scenes selected in the graph, the world view and the Scenes panel.

    The last of them is the session's selection.
    """

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._scenes: list[SceneSource] = []
        session.selection_changed.connect(self._follow)

    @property
    def scenes(self) -> list[SceneSource]:
        present = self._session.project.scenes
        return [scene for scene in self._scenes if present.get(scene.path) is scene]

    def set(self, scenes: Iterable[SceneSource]) -> None:
        self._scenes = list(dict.fromkeys(scenes))
        self._session.select(self._scenes[-1] if self._scenes else self._session.project.game)
        self.changed.emit()

    def click(self, scenes: list[SceneSource], toggles: bool) -> None:
        """Select or toggle scenes. A plain click on a selected one keeps the rest, for dragging."""
        others = [each for each in self.scenes if each not in scenes]
        if len(others) + len(scenes) == len(self.scenes):
            self.set(others if toggles else [*others, *scenes])
        else:
            self.set([*others, *scenes] if toggles else scenes)

    def _follow(self) -> None:
        source = self._session.selection.source
        if self._scenes[-1:] != [source]:
            self._scenes = [source] if isinstance(source, SceneSource) else []
            self.changed.emit()
