"""Listing what refers to something: to look at, and before deleting it."""

from collections.abc import Sequence

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.refactor.rewriter import Symbol
from doorsmith_editor.project.refactor.text_usages import usages_in_scripts, usages_in_tours
from doorsmith_editor.project.refactor.usages import Usage, find_usages
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, label, named

_MOST_SHOWN = 1000


def all_uses(project: ProjectSource, *things: Symbol) -> list[Usage]:
    return [use for find in (find_usages, usages_in_tours, usages_in_scripts) for use in find(project, *things)]


class UseList(QTreeWidget):
    def __init__(self) -> None:
        super().__init__(columnCount=2)
        self.uses: list[Usage] = []
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setHeaderHidden(True)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)

    def show_uses(self, project: ProjectSource, uses: Sequence[Usage]) -> None:
        self.uses = list(uses[:_MOST_SHOWN])
        self.clear()
        for use in self.uses:
            if scene := project.scenes.get(use.file):
                icon, home = "map-outline", " › ".join(filter(None, (scene.model.title, use.entity)))
            elif archetype := project.archetypes.get(use.file):
                icon, home = "shape-outline", archetype.model.id
            elif use.file == project.game.path:
                icon, home = "gamepad-variant-outline", "Game"
            else:
                icon, home = "file-document-outline", use.file
            item = QTreeWidgetItem(self, [home, use.where.replace(".", " › ")])
            item.setIcon(0, theme.icon(icon, theme.DIM))
            item.setForeground(1, QColor(theme.DIM))


def may_delete(parent: QWidget, project: ProjectSource, what: str, uses: Sequence[Usage], outcome: str = "") -> bool:
    """True at once if nothing refers to it. Otherwise it shows what does, and asks."""
    if not uses:
        return True
    dialog, listing = named(QDialog(parent), "confirm delete"), UseList()
    dialog.setWindowTitle("Delete")
    listing.show_uses(project, uses)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    named(buttons.addButton("Delete", QDialogButtonBox.ButtonRole.AcceptRole), "delete anyway").setDefault(True)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    heading = label(f"{what} is used in {counted(len(uses), 'place')}", "heading", wrap=True)
    note = label(outcome or "These will name nothing, and be listed under Problems.", "dim", wrap=True)
    dialog.setLayout(column(heading, note, listing, buttons, spacing=10, margins=(16, 14, 16, 14)))
    dialog.resize(540, 340)
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return accepted
