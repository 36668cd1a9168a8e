"""What one person's editor remembers. None of it goes into a project."""

import os
from pathlib import Path

import platformdirs
from PySide6.QtCore import QByteArray, QSettings

from doorsmith.model.project import GAME_FILE

_MOST_RECENTS = 8


class Preferences:
    def __init__(self, folder: Path, projects_folder: Path) -> None:
        self._settings = QSettings(str(folder / "editor.ini"), QSettings.Format.IniFormat)
        self.projects_folder = projects_folder
        """Where new projects are offered a home."""

    @classmethod
    def of_user(cls) -> "Preferences":
        folder = platformdirs.user_config_path("doorsmith", appauthor=False)
        return cls(folder, platformdirs.user_documents_path() / "Doorsmith")

    def recents(self) -> list[Path]:
        """The latest first, less those that are gone."""
        folders = (Path(line) for line in str(self._settings.value("recents", "")).splitlines())
        return [folder for folder in folders if os.path.isfile(folder / GAME_FILE)]  # noqa: PTH113 (it never raises)

    def note_opened(self, folder: Path) -> None:
        recents = list(dict.fromkeys([folder, *self.recents()]))[:_MOST_RECENTS]
        self._settings.setValue("recents", "\n".join(map(str, recents)))
        self._settings.sync()

    @property
    def geometry(self) -> QByteArray:
        stored = self._settings.value("geometry")
        return stored if isinstance(stored, QByteArray) else QByteArray()

    @geometry.setter
    def geometry(self, value: QByteArray) -> None:
        self._settings.setValue("geometry", value)
