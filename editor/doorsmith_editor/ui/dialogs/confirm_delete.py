"""The dialog that confirms deleting something that is still referred to."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.refactor.usages import Usage
from doorsmith_editor.ui.widgets.basic import column, label, named
from doorsmith_editor.ui.widgets.use_list import UseList


def may_delete(parent: QWidget, project: ProjectSource, what: str, uses: Sequence[Usage], outcome: str = "") -> bool:
    """List the uses, and ask whether to delete anyway. With no uses, return True without asking."""
    if not uses:
        return True
    dialog = named(QDialog(parent), "confirm delete")
    listing = UseList()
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
