"""exports.json: the settings of the export that runs on every save."""

import os
from contextlib import suppress
from pathlib import Path

from doorsmith.core.files import replace_files
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.io.json_writer import write_json
from doorsmith.model.io.project_files import ProjectFiles
from doorsmith.model.schema.base import FileModel, ProjectPath

SETTINGS_FILE = "exports.json"


class ExportSettings(FileModel):
    json_on_save: ProjectPath | None = None
    """The folder, from the project's, that gets a JSON export at every save."""


def on_save_folder(files: ProjectFiles) -> Path | None:
    """The folder to export to on save, if any. Raises `InputError` if the settings cannot be read."""
    if files.stamp(SETTINGS_FILE) is None:
        return None
    folder = read_model(ExportSettings, files.read(SETTINGS_FILE), SETTINGS_FILE).json_on_save
    return Path(os.path.normpath(files.root / folder)) if folder else None


def set_on_save_folder(files: ProjectFiles, folder: Path | None) -> None:
    """Store the folder to export to on save, or None to turn that off. Raises `InputError`."""
    path = str(folder) if folder else None
    with suppress(ValueError):  # on Windows no relative path leads to another drive
        path = path and os.path.relpath(os.path.realpath(path), files.root)
    replace_files({files.locate(SETTINGS_FILE): write_json(ExportSettings(json_on_save=path).stored())})
