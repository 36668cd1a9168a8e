"""A compiled game: all that the runtime needs, whether it came from the editor's memory or from an export."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from doorsmith.banks.catalogue import Catalogue
from doorsmith.banks.map_layout import placed_rooms
from doorsmith.core.problems import InputError, Problem, suggestion
from doorsmith.model.components.entity import Components
from doorsmith.model.game.settings import GameModel
from doorsmith.model.identity.save_index import SceneIndex
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.scene.map_room import MapRoom
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.tilemap import Mask, Tilemap

SPARE_SLOTS = 32
"""Entity slots in the pool beyond those of the fullest scene."""

Download = Iterable[float]
"""Yields the share that has arrived, once a frame, until all has. Raises `InputError` if that fails."""


class Texture(NamedTuple):
    """Where an image lies in its bank's texture layout."""

    image: str
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True, eq=False)
class Bank:
    """One compiled scene. Runs share it, so nothing may change it."""

    scene: SceneModel
    """The scene's model with its size and seed filled in, and without walls and tile rows."""
    tilemap: Tilemap
    blocked: Mask
    """The walls and the solid tiles."""
    textures: tuple[Texture, ...]
    sounds: tuple[str, ...]


@dataclass(frozen=True)
class BankEntry:
    """A build's entry for one bank, which may not be loaded yet."""

    index: int
    id: str
    name: str
    load: Callable[[], Bank]
    """Raises `InputError` if the bank is missing or damaged. It may be called from any thread."""
    stamp: str | None
    """A hash of a generated scene's settings and seed. None for a hand-built scene."""
    resident: bool
    """Whether the bank is already in memory, so that `load` reads no file."""
    save_index: SceneIndex
    download: Callable[[], Download] = lambda: ()
    """Fetches the bank, where it is on a server, so that `load` need not wait."""
    map_room: MapRoom | None = None
    """None if the game has no map, or the scene is not on it."""


class Language(NamedTuple):
    """A build's entry for one language, whose catalogue is loaded only when it is chosen."""

    code: str
    name: str
    """As its own speakers write it."""
    plural: str
    """Its catalogue's rule for plural forms."""
    load: Callable[[], Catalogue]
    """Raises `InputError` if the catalogue is missing or damaged."""


@dataclass(frozen=True)
class Build:
    """A compiled game: its settings, archetypes and tilesets, a bank for each scene, and access to its assets."""

    game: GameModel
    archetypes: Mapping[str, Components]
    """Each archetype's components, with inheritance resolved."""
    tilesets: Mapping[str, Tileset]
    banks: Sequence[BankEntry]
    """The first is where a run begins."""
    pool: int
    """The number of entity slots to allocate."""
    assets: Sequence[str]
    """The paths, as the project spells them, of the files that the game may read."""
    read_asset: Callable[[str], bytes]
    """Raises `InputError` if the file is missing or damaged."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """The names, by id, of the project's scenes that have no bank here."""
    download_assets: Callable[[Iterable[str]], Download] = lambda paths: ()
    """Fetches assets, where they are on a server, so that `read_asset` need not wait."""
    languages: Sequence[Language] = ()
    """The game's own comes first. A game that is only in English has none."""

    @cached_property
    def map_rooms(self) -> Mapping[str, MapRoom]:
        """The scenes that are on the map, by id, each with its corner."""
        return placed_rooms({entry.id: entry.map_room for entry in self.banks if entry.map_room})

    def entry(self, scene: str | int) -> BankEntry | None:
        """The bank with this id, name or index."""
        if isinstance(scene, int):
            return self.banks[scene] if 0 <= scene < len(self.banks) else None
        by_id = (entry for entry in self.banks if entry.id == scene)
        return next(by_id, None) or next((entry for entry in self.banks if entry.name == scene), None)

    def only(self, scene: str) -> "Build":
        """This build with one bank, by id or name. Raises `InputError` if there is no such scene."""
        names = {entry.id: entry.name for entry in self.banks}
        if (entry := self.entry(scene)) is None:
            message = f"there is no scene {scene!r}{suggestion(scene, [*names, *names.values()])}"
            raise InputError(Problem("unknown-scene", "", "", message))
        del names[entry.id]
        return replace(self, banks=[replace(entry, index=0)], left_out=names)
