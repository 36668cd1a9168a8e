"""Searching the graph."""

from PySide6.QtCore import QObject

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.ui.graph.diagram_view import DiagramView
from doorsmith_editor.ui.graph.search_box import SearchBox, matching

_READABLE_ZOOM = 0.5


class GraphSearch(QObject):
    """Dims the scenes that do not match the search box, and steps through those that do."""

    def __init__(self, view: DiagramView) -> None:
        super().__init__(view)
        self._view = view
        self.box = SearchBox(view)
        self.found: list[SceneSource] = []
        self._index = 0
        self.box.textChanged.connect(self._search)
        self.box.stepped.connect(self._step)

    def refresh(self) -> None:
        if self.box.text().strip():
            self._match()

    def _search(self) -> None:
        self._match()
        self._index = 0
        self._step(0)

    def _match(self) -> None:
        view = self._view
        text = self.box.text().strip()
        self.found = matching(view.diagram, view.session.project.game.model, text) if text else []
        view.graph_painter.annotations.matches = set(self.found) if text else None
        self.box.count_label.setText(f"{len(self.found)} found" if text else "")
        view.redraw_annotations()

    def _step(self, by: int) -> None:
        if self.found:
            self._index = (self._index + by) % len(self.found)
            view = self._view
            scene = self.found[self._index]
            self.box.count_label.setText(f"{self._index + 1} of {len(self.found)}")
            view.scene_selection.set([scene])
            if view.zoom < _READABLE_ZOOM or not view.visible().contains(view.diagram.boxes[scene]):
                view.zoom = max(view.zoom, _READABLE_ZOOM)
                view.centre_on(view.diagram.boxes[scene].center())
