"""Saves and options in the browser's `localStorage`, which all of a site's games share."""

import base64
import json
import zlib
from contextlib import suppress

from doorsmith.backends.web.page_api import PageStorage
from doorsmith.model.game.settings import GameModel
from doorsmith.scenes.savegames.folder import save_folder_names


class WebStorage:
    """A `Storage` of the keys that start with a prefix. Values are compressed, as a site has only a few megabytes."""

    def __init__(self, page: PageStorage, prefix: str) -> None:
        self._page = page
        self._prefix = prefix

    def read(self, name: str) -> bytes | None:
        if (text := self._page.get(self._prefix + name)) is None:
            return None
        try:
            return zlib.decompress(base64.b64decode(text))
        except (ValueError, zlib.error):
            return b""  # which its reader takes for a damaged file

    def write(self, name: str, data: bytes) -> None:
        if cause := self._page.set(self._prefix + name, base64.b64encode(zlib.compress(data)).decode()):
            raise OSError(cause)

    def delete(self, name: str) -> None:
        self._page.remove(self._prefix + name)

    def names(self) -> list[str]:
        keys: list[str] = json.loads(self._page.keys())
        return sorted(key.removeprefix(self._prefix) for key in keys if key.startswith(self._prefix))


def game_storage(page: PageStorage, game: GameModel, kind: str) -> WebStorage:
    """One game's saves or options. As on the desktop, a game that gains an id starts with a copy of its old ones."""
    name, earlier_name = save_folder_names(game, lambda _: "name")
    storage = WebStorage(page, f"doorsmith/{name}/{kind}/")
    if earlier_name is None or storage.names():
        return storage
    earlier = WebStorage(page, f"doorsmith/{earlier_name}/{kind}/")
    with suppress(OSError):
        for each in earlier.names():
            storage.write(each, earlier.read(each) or b"")
        return storage
    for each in storage.names():  # there was no room, so the next start tries again
        storage.delete(each)
    return earlier
