"""Asks, once for each project, whether its scripts may run."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from doorsmith.core.problems import InputError
from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.ui.state.preferences import Preferences
from doorsmith_resources import FOLDER


def may_run_scripts(parent: QWidget, project: ProjectSource, preferences: Preferences) -> bool:
    """Ask the user, unless the project is already trusted or has only the sample's own scripts."""
    scripts = project.files.find("scripts", ".py")
    if all(_ships_with_doorsmith(project, path) for path in scripts) or preferences.trusts(
        project.files.root, project.game.model.id
    ):
        return True
    text = (
        f"This project has {counted(len(scripts), 'script')}. Playing it runs that code on this computer, where it can "
        "do all that you can. Go on only if you trust whoever wrote it.\n\n" + "\n".join(scripts[:8])
    )
    box = QMessageBox(QMessageBox.Icon.Warning, "Run its code?", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    trust = box.addButton("Trust and play", QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    if box.clickedButton() is trust:
        preferences.trust(project.files.root, project.game.model.id)
    return box.clickedButton() is trust


def _ships_with_doorsmith(project: ProjectSource, path: str) -> bool:
    try:
        return project.files.read(path) == (FOLDER / "templates/sample" / path).read_bytes()
    except (InputError, OSError):
        return False
