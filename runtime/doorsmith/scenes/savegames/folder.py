"""The folders that hold one game's saves, and its player's options."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from doorsmith.core.random_source import stable_hash
from doorsmith.model.game.settings import GameModel


def save_folder_names(game: GameModel, file_name: Callable[[str], str]) -> tuple[str, str | None]:
    """The name of a game's folder, and of the one that it used before it had an id."""

    def by_name(name: str) -> str:
        return f"{file_name(name)}-{stable_hash(0, name):014x}"

    if game.id is None:
        return by_name(game.name), None
    return f"id-{game.id}", None if game.saved_as is None else by_name(game.saved_as)


def save_folder(parent: Path, game: GameModel, file_name: Callable[[str], str]) -> Path:
    """The folder under `parent`, named by the game's id, or by its name if it has none.

    A game that gains an id starts with a copy of its old folder, which another game of that name may still use.
    `file_name` turns a game's name into a safe file name.
    """

    name, earlier_name = save_folder_names(game, file_name)
    folder = parent / name
    if earlier_name is None or folder.exists() or not (earlier := parent / earlier_name).is_dir():
        return folder
    try:
        with tempfile.TemporaryDirectory(prefix=".copy-", dir=parent) as scratch:
            Path(shutil.copytree(earlier, Path(scratch) / "saves")).rename(folder)
    except OSError:  # as on a full disk: the saves can still be read, and the next start tries again
        return folder if folder.exists() else earlier
    return folder


def options_folder(saves: Path, is_default: bool) -> Path:
    """Beside the game's own save folder, so that deleting saves keeps options; or inside one that the user chose."""
    return saves.with_name(f"{saves.name}.options") if is_default else saves / "options"
