"""The few questions that need an answer before work can go on."""

from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QWidget,
)

from doorsmith.core.problems import InputError
from doorsmith_editor.project.document.naming import slug
from doorsmith_editor.ui.tasks.background import Cancelled
from doorsmith_editor.ui.widgets.basic import column, label, named, row


class FolderDialog(QDialog):
    """Asks for a folder, and stays open with the cause if the work there fails."""

    def __init__(
        self, parent: QWidget, title: str, about: str, folder: Path, verb: str, work: Callable[[], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(560)
        self._work = work
        self.folder_field = named(QLineEdit(str(folder)), "Folder")
        self._error = label("", "error", wrap=True)
        self._error.hide()
        browse = QPushButton("Browse…", autoDefault=False)
        browse.clicked.connect(self._browse)
        cancel, accept = QPushButton("Cancel", autoDefault=False), QPushButton(verb, default=True)
        cancel.clicked.connect(self.reject)
        accept.clicked.connect(self.accept)
        self.body = column(label(about, "dim", wrap=True), label("Folder"), row(self.folder_field, browse), spacing=8)
        self.setLayout(
            column(self.body, self._error, None, row(None, cancel, accept, spacing=8), spacing=14, margins=(18,) * 4)
        )

    @property
    def folder(self) -> Path:
        return Path(self.folder_field.text().strip()).expanduser()

    def accept(self) -> None:
        try:
            if self.folder.is_absolute():
                self._work()
                super().accept()
                return
            self._error.setText("Give the folder's whole path, or choose it with Browse.")
        except Cancelled:
            self._error.setText("Cancelled. Nothing was changed.")
        except (InputError, RuntimeError) as error:  # the second is for a ~name that is nobody's
            self._error.setText(str(error))
        self._error.show()
        self.resize(self.width(), self.heightForWidth(self.width()))

    def _browse(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(
            self, self.windowTitle(), str(Path(self.folder_field.text()).parent)
        ):
            self.browsed(Path(chosen))

    def browsed(self, folder: Path) -> None:
        self.folder_field.setText(str(folder))


class NewProjectDialog(FolderDialog):
    """The folder follows the name, until it is typed in."""

    def __init__(self, parent: QWidget, name: str, home: Path, create: Callable[[Path, str], object]) -> None:
        about = "A project is a folder of plain files, made to be kept in git."
        super().__init__(
            parent, "New project", about, home / slug(name), "Create", lambda: create(self.folder, self.name)
        )
        self._home = home
        self._name_field = named(QLineEdit(name), "Name")
        self._name_field.textEdited.connect(self._follow_name)
        self.body.insertWidget(1, label("Name"))
        self.body.insertWidget(2, self._name_field)
        self.setTabOrder(self._name_field, self.folder_field)
        self._name_field.selectAll()
        self._name_field.setFocus()

    @property
    def name(self) -> str:
        return self._name_field.text().strip() or "Untitled"

    def browsed(self, folder: Path) -> None:
        self._home = folder
        self.folder_field.setModified(False)
        self._follow_name()

    def _follow_name(self) -> None:
        if not self.folder_field.isModified():
            self.folder_field.setText(str(self._home / slug(self.name)))


def ask_where_to_save(parent: QWidget, title: str, suggested: Path, kinds: str) -> Path | None:
    """A path with the ending of the suggested one. None if the user cancels."""
    chosen, _ = QFileDialog.getSaveFileName(parent, title, str(suggested), kinds)
    if not chosen or chosen.lower().endswith(suggested.suffix):
        return Path(chosen) if chosen else None
    # The file dialog has asked only about the name as it was typed.
    if not (path := Path(chosen + suggested.suffix)).exists():
        return path
    box = QMessageBox(QMessageBox.Icon.Warning, title, f"{path.name} exists already. Replace it?", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    replace = box.addButton("Replace", QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return path if box.clickedButton() is replace else None


def ask_to_save(parent: QWidget, name: str) -> QMessageBox.StandardButton:
    buttons = QMessageBox.StandardButton
    box = QMessageBox(QMessageBox.Icon.Warning, "Unsaved edits", f"Save your edits to {name}?", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setStandardButtons(buttons.Save | buttons.Discard | buttons.Cancel)
    box.setDefaultButton(buttons.Save)
    box.exec()
    box.deleteLater()
    return box.standardButton(box.clickedButton())


def ask_to_overwrite(parent: QWidget, paths: list[str]) -> bool:
    text = "These files were changed outside the editor. Saving replaces those changes with yours:\n\n"
    box = QMessageBox(QMessageBox.Icon.Warning, "Changed on disk", text + "\n".join(paths[:10]), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    overwrite = box.addButton("Overwrite", QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is overwrite


def show_about(parent: QWidget) -> None:
    text = f"Doorsmith {version('doorsmith')}\n\nAn editor for 2D games made of places joined by doors.\nMIT licence."
    QMessageBox.about(parent, "About Doorsmith", text)
