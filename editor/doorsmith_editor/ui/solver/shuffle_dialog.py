"""The dialogs that ask for a shuffle, and that tell of its result."""

import secrets
from pathlib import Path

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QPushButton, QSpinBox, QWidget

from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.shuffle.output import check_target, write_shuffled
from doorsmith_editor.shuffle.places import marked_places
from doorsmith_editor.shuffle.shuffling import HOW_TO_MARK, Shuffled, shuffle
from doorsmith_editor.ui.dialogs.folder_dialog import FolderDialog
from doorsmith_editor.ui.tasks.background import TaskProgress, run_task
from doorsmith_editor.ui.widgets.basic import column, label, named, row

_MOST_SEED = 2**31 - 1
_MOST_SUGGESTED_SEED = 100_000


class ShuffleDialog(FolderDialog):
    """Asks for a seed and a folder, and shuffles. The folder follows the seed until it is edited."""

    def __init__(self, parent: QWidget, project: ProjectSource) -> None:
        marked = len(marked_places(project))
        about = "Makes a copy of the game with its marked items in other places, proven winnable and free of traps."
        count = f"{counted(marked, 'place')} marked. Unsaved edits are included." if marked else HOW_TO_MARK
        super().__init__(parent, "Shuffle", f"{about} {count}", Path(), "Shuffle", self._shuffle)
        self.shuffled: Shuffled | None = None
        self._project = project
        self._seed = named(QSpinBox(minimum=0, maximum=_MOST_SEED), "Seed")
        self._seed.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self._seed.setMinimumWidth(140)
        self._seed.valueChanged.connect(self._follow_seed)
        self._seed.setValue(1 + secrets.randbelow(_MOST_SUGGESTED_SEED))
        self.body.insertWidget(1, label("Seed"))
        self.body.insertLayout(2, row(self._seed, label("The same seed gives the same game.", "dim"), None, spacing=10))
        self.setTabOrder(self._seed, self.folder_field)
        self._seed.selectAll()
        self._seed.setFocus()

    def browsed(self, folder: Path) -> None:
        super().browsed(folder)
        self.folder_field.setModified(True)

    def _follow_seed(self) -> None:
        root = self._project.files.root
        if not self.folder_field.isModified():
            self.folder_field.setText(str(root.parent / f"{root.name}-seed-{self._seed.value()}"))

    def _shuffle(self) -> None:
        project = self._project
        folder = self.folder
        seed = self._seed.value()

        def work(progress: TaskProgress) -> Shuffled:
            shuffled = shuffle(project, seed, report=progress.report)
            progress.report("Writing the copy")
            progress.commit()
            write_shuffled(shuffled, folder)
            return shuffled

        check_target(project, folder)
        self.shuffled = run_task(self, "Shuffling", work)


class ShuffledDialog(QDialog):
    """It is accepted if the copy should be opened. The spoilers stay hidden until they are asked for."""

    def __init__(self, parent: QWidget, shuffled: Shuffled, folder: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle("Shuffled")
        self.setMinimumWidth(560)
        self._spoilers = named(QPlainTextEdit(shuffled.spoilers, readOnly=True), "Spoilers")
        self._spoilers.setMinimumHeight(280)
        self._spoilers.hide()
        reveal = QPushButton("Show spoilers", autoDefault=False)
        close = QPushButton("Close", autoDefault=False)
        accept = QPushButton("Open the copy", default=True)
        reveal.clicked.connect(self._spoilers.show)
        reveal.clicked.connect(reveal.hide)
        close.clicked.connect(self.reject)
        accept.clicked.connect(self.accept)
        texts = column(label(shuffled.summary, wrap=True), label(f"It is in {folder}", "dim", wrap=True), spacing=8)
        buttons = row(reveal, None, close, accept, spacing=8)
        self.setLayout(column(texts, self._spoilers, buttons, spacing=14, margins=(18,) * 4))
        accept.setFocus()
