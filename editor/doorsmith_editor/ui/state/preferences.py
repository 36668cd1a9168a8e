"""The user's settings. None of them is stored in a project."""

import os
from pathlib import Path

import platformdirs
from pydantic import TypeAdapter, ValidationError

from doorsmith.model.project.project import GAME_FILE
from doorsmith_editor.project.storage.journal import project_key
from doorsmith_editor.ui.state.window_preferences import WindowPreferences, user_settings_folder

_MAX_RECENTS = 8
_KEYS = TypeAdapter(dict[str, list[str]])

_NO_ID = "yes"


class Preferences(WindowPreferences):
    """Recent projects, window layouts, the theme, shortcuts and trusted projects, in editor.ini."""

    def __init__(self, folder: Path, projects_folder: Path, state_folder: Path | None = None) -> None:
        super().__init__(folder)
        self.projects_folder = projects_folder
        """The default parent folder for new projects."""
        self.journals = (state_folder or folder) / "recovery"
        self.log = (state_folder or folder) / "editor.log"

    @classmethod
    def of_user(cls) -> "Preferences":
        return cls(
            user_settings_folder(),
            platformdirs.user_documents_path() / "Doorsmith",
            platformdirs.user_state_path("doorsmith", appauthor=False),
        )

    def recents(self) -> list[Path]:
        """The recent projects that still exist, the latest first."""
        folders = (Path(line) for line in str(self._settings.value("recents", "")).splitlines())
        return [folder for folder in folders if os.path.isfile(folder / GAME_FILE)]  # noqa: PTH113 (it never raises)

    def add_recent(self, folder: Path) -> None:
        recents = list(dict.fromkeys([folder, *self.recents()]))[:_MAX_RECENTS]
        self._settings.setValue("recents", "\n".join(map(str, recents)))
        self._settings.sync()

    @property
    def keys(self) -> dict[str, list[str]]:
        """The shortcuts of each action that does not have its default ones."""
        try:
            return _KEYS.validate_json(str(self._settings.value("keys")))
        except ValidationError:
            return {}

    @keys.setter
    def keys(self, keys: dict[str, list[str]]) -> None:
        self._store("keys", _KEYS.dump_json(keys).decode())

    def layout(self, project: Path) -> str:
        return str(self._settings.value(_layout_key(project), ""))

    def set_layout(self, project: Path, layout: str) -> None:
        self._store(_layout_key(project), layout)

    def trusts(self, project: Path, game_id: str | None) -> bool:
        """Trust is for one game in one folder, and does not pass to another that is put there."""
        return bool(self._settings.value(f"trusted/{project_key(project)}") == (game_id or _NO_ID))

    def trust(self, project: Path, game_id: str | None) -> None:
        self._store(f"trusted/{project_key(project)}", game_id or _NO_ID)


def _layout_key(project: Path) -> str:
    return f"layouts/{project_key(project)}"
