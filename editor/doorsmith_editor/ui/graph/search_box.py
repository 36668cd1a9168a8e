"""The graph's search box, and how it matches scenes."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from doorsmith.model.game.settings import GameModel
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.analysis.layout.scene_graph import group_of
from doorsmith_editor.ui.graph.diagram import Diagram
from doorsmith_editor.ui.widgets.basic import label, named, row


def matching(diagram: Diagram, game: GameModel, text: str) -> list[SceneSource]:
    """The scenes with every word in their name, id, group or doors' keys. Matches by name come first."""
    words = text.casefold().split()
    search_text = {scene: f"{scene.model.title} {scene.model.id} {group_of(scene) or ''}" for scene in diagram.nodes}
    for edge in diagram.edges:
        if item := edge.link.needs:
            search_text[edge.origin] += f" {item} {game.item_title(item)}"
    found = [scene for scene, haystack in search_text.items() if all(word in haystack.casefold() for word in words)]
    return sorted(found, key=lambda scene: not scene.model.title.casefold().startswith(" ".join(words)))


class SearchBox(QLineEdit):
    """A line edit over the graph, with a count of the matches."""

    stepped = Signal(int)
    """Asks for the next match, or with -1 the one before."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, placeholderText="Find a scene, a group or a key")
        self.count_label = label("", "dim")
        self.setLayout(row(None, self.count_label, margins=(0, 0, 8, 0)))
        self.setTextMargins(0, 0, 64, 0)
        self.setGeometry(10, 10, 290, 30)
        named(self, "find scene").hide()

    def ask(self) -> None:
        self.show()
        self.selectAll()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        back = event.key() == Qt.Key.Key_Up or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down, Qt.Key.Key_Up):
            self.stepped.emit(-1 if back else 1)
        elif event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        else:
            super().keyPressEvent(event)
        event.accept()

    def dismiss(self) -> None:
        self.clear()
        if parent := self.parentWidget():
            parent.setFocus()
        self.hide()
