"""The Export dialog."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QRadioButton, QWidget

from doorsmith.core.problems import InputError
from doorsmith.model.project.project import ProjectSource
from doorsmith_editor.exchange.exporters.formats import FORMATS
from doorsmith_editor.exchange.exporters.progress import ExportResult
from doorsmith_editor.exchange.exporters.settings import on_save_folder, set_on_save_folder
from doorsmith_editor.ui.dialogs.folder_dialog import FolderDialog
from doorsmith_editor.ui.export.options import FormatOptions, options_for
from doorsmith_editor.ui.tasks.background import run_task
from doorsmith_editor.ui.widgets.basic import column, label, named


@dataclass
class ExportChoices:
    """The format, the options and the folders that were last chosen while this project has been open."""

    format: str = "web"
    folders: dict[str, Path] = field(default_factory=dict)
    """By `FormatOptions.variant`."""
    options: dict[str, dict[str, object]] = field(default_factory=dict)
    """By format."""


class ExportDialog(FolderDialog):
    """Asks for a format and a folder, and runs the export."""

    def __init__(self, parent: QWidget, project: ProjectSource, choices: ExportChoices, warnings: list[str]) -> None:
        super().__init__(parent, "Export", "Unsaved edits are included.", Path(), "Export", self._export)
        self._project = project
        self._format = choices.format
        self._variant = choices.format
        self._folders = dict(choices.folders)
        self._choices = choices
        self.exported: ExportResult | None = None
        self.on_save = named(QCheckBox("Export JSON to this folder at every save"), "Export at every save")
        try:
            self._on_save_folder = on_save_folder(project.files)
        except InputError:
            self._on_save_folder = None  # saving reports the error, and ticking the box fixes it
        if self._on_save_folder:
            self._folders["json"] = self._on_save_folder
        self.on_save.setChecked(self._on_save_folder is not None)
        self._note = label("", "warning", wrap=True)
        self._buttons = QButtonGroup(self)
        self._options: dict[str, FormatOptions] = {}
        for index, (name, each) in enumerate(FORMATS.items()):
            button = named(QRadioButton(each.title), each.title)
            button.setChecked(name == self._format)
            button.toggled.connect(partial(self._choose, name))
            self._buttons.addButton(button)
            options = self._options[name] = options_for(name, choices.options.get(name, {}))
            options.changed.connect(self._change_variant)
            details = column(label(each.about, "dim", wrap=True), options, spacing=6, margins=(23, 0, 0, 4))
            if options.layout() is None:
                options.hide()
            self.body.insertLayout(index, column(button, details, spacing=1))
        if warnings:
            more = f" Problems lists {len(warnings) - 1} more." if len(warnings) > 1 else ""
            self.body.insertWidget(0, named(label(warnings[0] + more, "error", wrap=True), "Solver's warning"))
        self.body.addWidget(self.on_save)
        self.body.addWidget(self._note)
        self.setMinimumWidth(620)
        self._show_format()
        self.folder_field.setFocus()

    def _choose(self, name: str, checked: bool) -> None:
        if checked:
            self._format = name
            self._change_variant()

    def _change_variant(self) -> None:
        if self.folder_field.isModified() or self._variant in self._folders:
            self._folders[self._variant] = Path(self.folder_field.text())
        self._show_format()

    def browsed(self, folder: Path) -> None:
        super().browsed(folder)
        self.folder_field.setModified(True)

    def _show_format(self) -> None:
        root = self._project.files.root
        name = self._format
        self._variant = self._options[name].variant()
        self.folder_field.setText(str(self._folders.get(self._variant, root.parent / f"{root.name}-{self._variant}")))
        for each, options in self._options.items():
            options.setEnabled(each == name)  # not hidden, or the buttons would move under the pointer
        self.on_save.setVisible(name == "json")
        self._note.setText(self._options[name].warning() or "")
        self._note.setVisible(bool(self._note.text()))
        self._error.hide()
        self.resize(self.width(), self.heightForWidth(self.width()))

    def _export(self) -> None:
        name = self._format
        folder = self.folder
        options = self._options[name].values()
        work = partial(FORMATS[name].export, self._project, folder, **options)
        self.exported = run_task(self, "Exporting", work, interruptible=True)
        self._choices.format = name
        self._choices.options[name] = options
        self._choices.folders[self._variant] = folder
        if name == "json" and (wanted := folder if self.on_save.isChecked() else None) != self._on_save_folder:
            set_on_save_folder(self._project.files, wanted)
