"""A list of the places that refer to something."""

from collections.abc import Sequence

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.project.document.titles import Titles
from doorsmith_editor.project.refactor.rewriter import Symbol
from doorsmith_editor.project.refactor.text_usages import usages_in_scripts, usages_in_tours
from doorsmith_editor.project.refactor.usages import Usage, find_usages
from doorsmith_editor.ui.style import theme

_MAX_SHOWN = 1000


def all_uses(project: ProjectSource, *symbols: Symbol) -> list[Usage]:
    """Every reference to these symbols, in the project's files, tours and scripts."""
    return [use for find in (find_usages, usages_in_tours, usages_in_scripts) for use in find(project, *symbols)]


class UseList(QTreeWidget):
    """Shows each use's file or scene, and its field."""

    def __init__(self) -> None:
        super().__init__(columnCount=2)
        self.uses: list[Usage] = []
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setHeaderHidden(True)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)

    def show_uses(self, project: ProjectSource, uses: Sequence[Usage]) -> None:
        self.uses = list(uses[:_MAX_SHOWN])
        self.clear()
        titles = Titles(project)
        for use in self.uses:
            if scene := project.scenes.get(use.file):
                icon = "map-outline"
                owner = " › ".join(filter(None, (scene.model.title, use.entity and titles.of(scene, use.entity))))
            elif archetype := project.archetypes.get(use.file):
                icon = "shape-outline"
                owner = archetype.model.id
            elif use.file == project.game.path:
                icon = "gamepad-variant-outline"
                owner = "Game"
            else:
                icon = "file-document-outline"
                owner = use.file
            item = QTreeWidgetItem(self, [owner, use.where.replace(".", " › ")])
            item.setIcon(0, theme.icon(icon, theme.DIM))
            item.setForeground(1, QColor(theme.DIM))
