"""Dialogs that ask for a folder, and then do work in it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QPushButton,
    QWidget,
)

from doorsmith.core.problems import InputError
from doorsmith_editor.project.document.naming import slug
from doorsmith_editor.project.storage.new_project import Template, create_project
from doorsmith_editor.ui.tasks.background import Cancelled
from doorsmith_editor.ui.widgets.basic import column, label, named, row

_TEMPLATES: dict[Template, str] = {
    "blank": "One scene, and the starter art",
    "sample": "The sample: a small game, seen from above",
    "metroidvania": "The metroidvania: a larger game, seen from the side",
}


class FolderDialog(QDialog):
    """Asks for a folder, and runs `work`. If that fails, it stays open and shows the error."""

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
        cancel = QPushButton("Cancel", autoDefault=False)
        accept = QPushButton(verb, default=True)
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
        except (InputError, RuntimeError) as error:  # `expanduser` raises the second for an unknown user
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
    """Asks for a project's name and folder. The folder follows the name until it is edited."""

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


class TemplateDialog(NewProjectDialog):
    """Asks what a new project starts with too, and creates it."""

    def __init__(self, parent: QWidget, home: Path) -> None:
        super().__init__(parent, "My game", home, self._create)
        self._templates = named(QComboBox(), "Start with")
        self._templates.addItems(list(_TEMPLATES.values()))
        self.body.insertWidget(3, label("Start with"))
        self.body.insertWidget(4, self._templates)
        self.setTabOrder(self._name_field, self._templates)

    def _create(self, folder: Path, name: str) -> None:
        create_project(folder, list(_TEMPLATES)[self._templates.currentIndex()], name)
