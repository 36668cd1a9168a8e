"""One file or many, read as one game."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from doorsmith.core.gc_pause import gc_paused
from doorsmith.core.problems import InputError, Problem
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder, Progress, no_progress
from doorsmith_editor.exchange.importers.common.limits import within_limits
from doorsmith_editor.exchange.importers.common.locations import is_present
from doorsmith_editor.exchange.importers.common.reader import SourceReader
from doorsmith_editor.exchange.importers.common.source import (
    SINGLE_MAP,
    ImportOffer,
    ImportOptions,
    MarkerTile,
    ObjectType,
    Reference,
    SourceLevel,
    Value,
)
from doorsmith_editor.exchange.importers.formats import SUFFIXES
from doorsmith_editor.exchange.importers.tiled.parse.document import Corner, TiledMap
from doorsmith_editor.exchange.importers.tiled.parse.tmx import read_map
from doorsmith_editor.exchange.importers.tiled.parse.tsx import LinkedFiles
from doorsmith_editor.exchange.importers.tiled.reader import PlacedMap, TiledReader

_WRONG_FILE_HINTS = {
    ".tsx": "this is a Tiled tileset; import a map that uses it",
    ".tsj": "this is a Tiled tileset; import a map that uses it",
    ".tx": "this is a Tiled template; import a map that uses it",
    ".tj": "this is a Tiled template; import a map that uses it",
    ".tiled-project": "this is a Tiled project; import the folder that it is in",
    ".ldtkl": "this is one level of an LDtk project; import the .ldtk file",
}


class ImportSource:
    """The `SourceReader` of a whole import. A file that cannot be read is skipped, unless none can be."""

    @gc_paused()
    def __init__(self, files: Sequence[Path], folders: Sequence[Path] = (), progress: Progress = no_progress) -> None:
        """`folders` are those that were searched for `files`. Raises `InputError`."""
        self.files = list(files)
        self.folders = list(folders)
        self.is_set = len(files) > 1
        self.path = _common_folder(files) if self.is_set else files[0]
        """The file, or the folder that all of a set's files are in."""
        self._root = self.path if self.is_set else self.path.parent
        self.name = (folders[0].resolve() if self.is_set and len(folders) == 1 else self.path).name or "maps"
        self.is_single_map = not self.is_set and self.path.suffix.lower() not in (".world", ".ldtk")
        self.skipped: dict[str, str] = {}
        """Why each file or level was left out, by its `key_of` or its source id."""
        self.map_files: dict[str, Path] = {}
        """Each Tiled map's file, by its source id."""
        self._errors: list[InputError] = []
        self._copies: list[str] = []
        self._readers = self._read(progress)
        if not self._readers:
            raise InputError(*(problem for error in self._errors for problem in error.problems))

    def key_of(self, file: Path) -> str:
        file = file.parent.resolve() / file.name if self.is_set else file
        try:
            return Path(os.path.relpath(file, self._root)).as_posix()
        except ValueError:  # on Windows no relative path leads to another drive
            return file.name

    def nearby_names(self) -> set[str]:
        """The names of the maps in the folders that these maps are in."""
        folders = {file.parent for file in self.map_files.values()}
        return {x.stem for folder in folders for x in folder.glob("*") if x.suffix.lower() in (".tmx", ".tmj")}

    @cached_property
    def offer(self) -> ImportOffer:
        with within_limits(self.path):
            offers = [reader.offer for reader in self._readers]
        if len(offers) == 1:
            return offers[0]
        kinds: dict[str, ObjectType] = {}
        for kind in (kind for offer in offers for kind in offer.kinds):
            known = kinds.get(kind.name)
            kinds[kind.name] = replace(known, count=known.count + kind.count) if known else kind
        choices = {choice.key: choice for offer in offers for choice in offer.choices}

        def markers(answers: Mapping[str, bool]) -> list[MarkerTile]:
            return [tile for offer in offers for tile in offer.markers(answers)]

        movement = next((offer.movement for offer in offers if offer.movement != "top-down"), offers[0].movement)
        return ImportOffer(list(kinds.values()), sorted(choices.values(), key=lambda x: x.heading), movement, markers)

    def levels(self, builder: ImportBuilder, options: ImportOptions) -> list[SourceLevel]:
        builder.skipped |= self.skipped
        for name in self._copies:
            builder.note("These are exports of maps that are here as .tmx files, and were left out", name)
        levels: dict[str, SourceLevel] = {}
        for number, reader in enumerate(self._readers):
            own = reader.levels(builder, options)
            if any(level.source_id in levels for level in own):  # a copy of an LDtk project has the same ids
                _add_suffix(own, f"#{number + 1}")
            for level in own:
                level.world += f"#{number + 1}" if number else ""
                levels[level.source_id] = level
        if not levels:
            raise InputError(*(problem for error in [*self._errors, *builder.errors] for problem in error.problems))
        return list(levels.values())

    def _read(self, progress: Progress) -> list[SourceReader]:
        places = self._tiled_maps()
        projects = [file for file in self.files if file.suffix.lower() == ".ldtk"]
        count = len(places) + len(projects)
        linked = LinkedFiles()
        maps: list[PlacedMap] = []
        readers: list[SourceReader] = []
        for number, (file, (corner, world)) in enumerate(places.items()):
            progress(f"Reading {file.name}", number / count if count > 1 else None)
            key = SINGLE_MAP if self.is_single_map else self.key_of(file)
            self.map_files[key] = file
            with self._skipping(file):
                if key.encode(errors="replace").decode() != key:
                    raise InputError(Problem("bad-encoding", str(file), "", "its name is not UTF-8; rename it"))
                maps.append(PlacedMap(key, read_map(file, linked), corner, world))
        for number, file in enumerate(projects, len(places)):
            progress(f"Reading {file.name}", number / count if count > 1 else None)
            from doorsmith_editor.exchange.importers.ldtk.reader import LdtkReader  # slow to import

            with self._skipping(file):
                readers.append(LdtkReader(file))
        return [TiledReader(self._without_copies(maps)), *readers] if maps else readers

    def _tiled_maps(self) -> dict[Path, tuple[Corner | None, str]]:
        """Each map's file, with its corner and its world. A map that two worlds list is in the first."""
        places: dict[str, tuple[Path, tuple[Corner | None, str]]] = {}
        for number, world in enumerate(file for file in self.files if file.suffix.lower() == ".world"):
            from doorsmith_editor.exchange.importers.tiled.parse.worlds import read_world  # slow to import

            with self._skipping(world):
                for file, corner in read_world(world, self._skip).items():
                    places.setdefault(os.path.realpath(file), (file, (corner, self.key_of(world) if number else "")))
        for file in self.files:
            if (suffix := file.suffix.lower()) not in SUFFIXES:
                known = f"only Tiled and LDtk files ({', '.join(SUFFIXES)}) can be imported"
                cause = _WRONG_FILE_HINTS.get(suffix, known if is_present(file) else "there is no such file")
                self._skip(file, InputError(Problem("unsupported-import", str(file), "", cause)))
            elif suffix not in (".world", ".ldtk"):
                places.setdefault(os.path.realpath(file), (file, (None, "")))
        return dict(places.values())

    def _without_copies(self, maps: list[PlacedMap]) -> list[PlacedMap]:
        """Many games keep each map as .tmx, and as the JSON that their engine loads."""
        if not self.folders:
            return maps
        originals = {_outline(x.source) for x in maps if x.source_id.lower().endswith(".tmx")}
        lone = (x for x in maps if x.corner is None and not x.source_id.lower().endswith(".tmx"))
        self._copies = [x.source_id for x in lone if _outline(x.source) in originals]
        return [each for each in maps if each.source_id not in self._copies]

    @contextmanager
    def _skipping(self, file: Path) -> Iterator[None]:
        try:
            with within_limits(file):
                yield
        except InputError as error:
            self._skip(file, error)

    def _skip(self, file: Path, error: InputError) -> None:
        self._errors.append(error)
        self.skipped[self.key_of(file)] = str(error) if file.name in str(error) else f"{file.name}: {error}"


def _outline(source: TiledMap) -> tuple[object, ...]:
    return source.name, source.size, *(layer.name for layer in source.layers)


def _common_folder(files: Sequence[Path]) -> Path:
    try:
        return Path(os.path.commonpath([file.parent.resolve() for file in files]))
    except ValueError:
        cause = "these files are on different drives; import those of one drive at a time"
        raise InputError(Problem("unsupported-import", str(files[0]), "", cause)) from None


def _add_suffix(levels: list[SourceLevel], suffix: str) -> None:
    """Give levels new source ids, in the references to them too."""

    def renamed(value: Value) -> Value:
        if isinstance(value, Reference) and value.level:
            return replace(value, level=value.level + suffix)
        return [renamed(member) for member in value] if isinstance(value, list) else value

    for level in levels:
        level.source_id += suffix
        for values in (level.values, *(obj.values for obj in level.objects)):
            values.update({name: renamed(value) for name, value in values.items()})
