"""Writing a build to a folder and reading it back: manifest.json, banks and assets."""

import hashlib
import posixpath
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Annotated, Protocol, TypedDict
from unicodedata import normalize

from pydantic import Field

from doorsmith.banks.bank_file import read_bank, write_bank
from doorsmith.banks.build import Bank, BankEntry, Build, Download, Language
from doorsmith.banks.catalogue import Catalogue, PluralFormula
from doorsmith.banks.map_layout import placed_rooms
from doorsmith.banks.strip_notes import without_notes
from doorsmith.core.files import read_bytes, replace_files
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.components.entity import Components
from doorsmith.model.game.settings import GameModel
from doorsmith.model.identity.save_index import SceneIndex
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.io.json_writer import write_json
from doorsmith.model.io.media import exported_name
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.project import GAME_FILE
from doorsmith.model.scene.map_room import MapRoom
from doorsmith.model.schema.base import FORMAT, FileModel, Model

MANIFEST_FILE = "manifest.json"
_TEMPORARY = re.compile(r"\.[0-9a-f]{12}\.tmp")
"""The names of the temporary files that `replace_files` makes."""

# Files are named by their content. So a new export never overwrites a file of the last, which stays whole until the
# manifest is swapped, and a file that has not changed is not written again.
StoredPath = Annotated[str, Field(pattern=r"^(banks|assets)/[0-9a-f]{20}(\.[a-z0-9]+)?$")]


class StoredAsset(Model):
    """An asset's entry in the manifest."""

    file: StoredPath
    sha256: str


class StoredBank(Model):
    """A bank's entry in the manifest."""

    index: int
    id: str
    name: str
    file: StoredPath
    sha256: str
    stamp: str | None = None
    save_index: SceneIndex = Field(default_factory=SceneIndex)
    map: MapRoom | None = None


class StoredLanguage(StoredAsset):
    """A language's entry in the manifest."""

    code: str
    name: str
    plural: PluralFormula


class Manifest(FileModel):
    """The table of contents of an export."""

    pool: int
    banks: Annotated[tuple[StoredBank, ...], Field(min_length=1)]
    assets: dict[str, StoredAsset]
    game: GameModel
    archetypes: dict[str, Components]
    tilesets: dict[str, Tileset]
    map_corners: dict[str, tuple[int, int]] = Field(default_factory=dict)
    """Where each room is on the map, so that a game need not work that out."""
    languages: tuple[StoredLanguage, ...] = ()

    def files(self) -> set[str]:
        return {bank.file for bank in self.banks} | {each.file for each in (*self.assets.values(), *self.languages)}

    def asset(self, path: str) -> StoredAsset | None:
        plain = posixpath.normpath(normalize("NFC", path.replace("\\", "/")))  # a project's folder takes these too
        return self.assets.get(path) or self.assets.get(plain)


class ExportFiles(Protocol):
    """Where an export's banks and assets are: in a folder, or on a server."""

    def read(self, file: str, shown_as: str) -> bytes:
        """Raises `InputError`."""

    def download(self, files: Sequence[str]) -> Download:
        """Fetch these, so that `read` need not wait."""

    def reject(self, file: str) -> str:
        """Note that what was read is damaged. Gives what the reader can do about it."""


class _StoredFile(TypedDict):
    file: str
    sha256: str


class _FolderFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, file: str, shown_as: str) -> bytes:
        return read_bytes(self._folder / file, shown_as)

    def download(self, files: Sequence[str]) -> Download:
        return ()

    def reject(self, file: str) -> str:
        return "export the game again"


def write_export(build: Build, folder: Path, kept: Sequence[StoredBank] = ()) -> Manifest:
    """Write a build to a folder, without designers' notes.

    It deletes only earlier exports' files. Raises `InputError`.

    `kept` are banks that the folder holds already. The build's own take the indices that these leave free.
    """
    earlier = _earlier_files(folder)
    contents: dict[Path, bytes] = {}

    def store(kind: str, data: bytes, suffix: str) -> _StoredFile:
        digest = hashlib.sha256(data).hexdigest()
        file = f"{kind}/{digest[:20]}{suffix.lower() if re.fullmatch(r'[.][A-Za-z0-9]+', suffix) else ''}"
        if not _has_contents(folder / file, data):
            contents[folder / file] = data
        return {"file": file, "sha256": digest}

    free = sorted(set(range(len(build.banks) + len(kept))) - {bank.index for bank in kept})
    written = [
        StoredBank(
            index=index,
            id=entry.id,
            name=entry.name,
            stamp=entry.stamp,
            save_index=entry.save_index,
            **store("banks", write_bank(entry.load()), ".bank"),
        ).model_copy(update={"map": entry.map_room} if entry.map_room else {})
        for index, entry in zip(free, build.banks, strict=True)
    ]
    banks = tuple(sorted([*kept, *written], key=lambda bank: bank.index))
    manifest = Manifest(
        format=FORMAT,
        pool=build.pool,
        banks=banks,
        assets={
            path: StoredAsset(**store("assets", build.read_asset(path), PurePosixPath(exported_name(path)).suffix))
            for path in build.assets
        },
        game=without_notes(build.game).without("scenes", "format"),
        archetypes={name: without_notes(parts) for name, parts in build.archetypes.items()},
        tilesets=dict(build.tilesets),
    )
    if languages := [
        StoredLanguage(code=code, name=name, plural=plural, **store("assets", write_json(load().stored()), ".json"))
        for code, name, plural, load in build.languages
    ]:
        manifest = manifest.changed(languages=languages)
    if rooms := placed_rooms({bank.id: bank.map for bank in banks if bank.map}):
        manifest = manifest.changed(map_corners={name: room.corner for name, room in rooms.items()})
    replace_files(contents | {folder / MANIFEST_FILE: write_json(manifest.stored())})
    _remove_stale(folder, earlier, manifest.files())
    return manifest


def open_export(folder: Path) -> Build:
    """Read an export's manifest; its banks load on demand. Raises `InputError`."""
    return build_from_manifest(_read_manifest(folder), _FolderFiles(folder))


def build_from_manifest(manifest: Manifest, files: ExportFiles) -> Build:
    """A build whose banks and assets are read on demand."""

    def read(stored: StoredAsset | StoredBank, what: str) -> bytes:
        data = files.read(stored.file, f"{stored.file} ({what})")
        if hashlib.sha256(data).hexdigest() != stored.sha256:
            advice = files.reject(stored.file)
            raise InputError(Problem("bad-checksum", stored.file, "", f"{what} is damaged; {advice}"))
        return data

    def load(stored: StoredBank) -> Bank:
        return read_bank(read(stored, f"the bank of {stored.name}"), stored.file)

    def load_catalogue(stored: StoredLanguage) -> Catalogue:
        return read_model(Catalogue, read(stored, f"the catalogue of {stored.name}"), stored.file)

    def read_asset(path: str) -> bytes:
        if (stored := manifest.asset(path)) is None:
            raise InputError(Problem("missing-file", path, "", "the export has no such file"))
        return read(stored, path)

    def download_assets(paths: Iterable[str]) -> Download:
        return files.download([stored.file for path in paths if (stored := manifest.asset(path))])

    banks = [
        BankEntry(
            index,
            bank.id,
            bank.name,
            load=partial(load, bank),
            stamp=bank.stamp,
            resident=False,
            save_index=bank.save_index,
            download=partial(files.download, [bank.file]),
            map_room=bank.map and bank.map.model_copy(update={"corner": manifest.map_corners.get(bank.id)}),
        )
        for index, bank in enumerate(manifest.banks)
    ]
    return Build(
        manifest.game,
        manifest.archetypes,
        manifest.tilesets,
        banks,
        manifest.pool,
        [*manifest.assets],
        read_asset,
        download_assets=download_assets,
        languages=[
            Language(each.code, each.name, each.plural, partial(load_catalogue, each)) for each in manifest.languages
        ],
    )


def is_bank_intact(folder: Path, bank: StoredBank) -> bool:
    """Whether the folder holds this bank, undamaged."""
    try:
        return hashlib.sha256((folder / bank.file).read_bytes()).hexdigest() == bank.sha256
    except OSError:
        return False


def export_folder(path: Path) -> Path | None:
    """The export that `path` names, by its folder or its manifest. None if it names something else."""
    if path.name == MANIFEST_FILE:
        return path.parent
    return path if (path / MANIFEST_FILE).exists() and not (path / GAME_FILE).exists() else None


def _read_manifest(folder: Path) -> Manifest:
    return read_model(Manifest, read_bytes(folder / MANIFEST_FILE), str(folder / MANIFEST_FILE))


def _earlier_files(folder: Path) -> set[str]:
    if (folder / GAME_FILE).exists():
        raise InputError(Problem("bad-target", str(folder), "", "this folder holds a project; export to another"))
    if not (folder / MANIFEST_FILE).exists():
        return set()
    try:
        return _read_manifest(folder).files()
    except InputError:
        message = "this is not the manifest of a Doorsmith export; remove it, or export to another folder"
        raise InputError(Problem("bad-target", str(folder / MANIFEST_FILE), "", message)) from None


def _remove_stale(folder: Path, earlier: set[str], current: set[str]) -> None:
    """Delete the last export's unused files, and any that an interrupted export left behind."""
    for path in (*folder.glob(".*.tmp"), *folder.glob("banks/*"), *folder.glob("assets/*")):
        if (file := f"{path.parent.name}/{path.name}") in current:
            continue
        with suppress(OSError):
            if file in earlier or _TEMPORARY.fullmatch(path.name) or _is_named_by_content(path):
                path.unlink()


def _is_named_by_content(path: Path) -> bool:
    stem = path.name.partition(".")[0]
    return bool(re.fullmatch("[0-9a-f]{20}", stem)) and hashlib.sha256(path.read_bytes()).hexdigest().startswith(stem)


def _has_contents(path: Path, data: bytes) -> bool:
    try:
        return path.read_bytes() == data
    except OSError:
        return False
