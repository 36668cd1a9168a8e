"""The settings that the window needs in order to appear."""

from pathlib import Path

import platformdirs
from PySide6.QtCore import QByteArray, QSettings


def user_settings_folder() -> Path:
    return platformdirs.user_config_path("doorsmith", appauthor=False)


class WindowPreferences:
    """Its place and its theme, in editor.ini. They are read before the project's models are imported."""

    def __init__(self, folder: Path) -> None:
        self._settings = QSettings(str(folder / "editor.ini"), QSettings.Format.IniFormat)

    @property
    def geometry(self) -> QByteArray:
        stored = self._settings.value("geometry")
        return stored if isinstance(stored, QByteArray) else QByteArray()

    @geometry.setter
    def geometry(self, value: QByteArray) -> None:
        self._settings.setValue("geometry", value)

    @property
    def theme(self) -> str:
        return choice if (choice := str(self._settings.value("theme"))) in ("dark", "light") else "system"

    @theme.setter
    def theme(self, choice: str) -> None:
        self._store("theme", choice)

    def _store(self, key: str, text: str) -> None:
        self._settings.setValue(key, text)
        self._settings.sync()
