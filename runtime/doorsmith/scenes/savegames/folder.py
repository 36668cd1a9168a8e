"""The folder that holds one game's saves."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from doorsmith.core.random_source import stable_hash
from doorsmith.model.game.settings import GameModel


def save_folder(parent: Path, game: GameModel, file_name: Callable[[str], str]) -> Path:
    """The folder under `parent`, named by the game's id, or by its name if it has none.

    A game that gains an id starts with a copy of its old folder, which another game of that name may still use.
    `file_name` turns a game's name into a safe file name.
    """

    def by_name(name: str) -> Path:
        return parent / f"{file_name(name)}-{stable_hash(0, name):014x}"

    if game.id is None:
        return by_name(game.name)
    folder = parent / f"id-{game.id}"
    if game.saved_as is None or folder.exists() or not (earlier := by_name(game.saved_as)).is_dir():
        return folder
    try:
        with tempfile.TemporaryDirectory(prefix=".copy-", dir=parent) as scratch:
            Path(shutil.copytree(earlier, Path(scratch) / "saves")).rename(folder)
    except OSError:  # as on a full disk: the saves can still be read, and the next start tries again
        return folder if folder.exists() else earlier
    return folder
