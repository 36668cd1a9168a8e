"""The record of an import that a project keeps, so that the file can be imported again."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from pydantic import Field
from pydantic_core import PydanticSerializationError, to_json

from doorsmith.core.problems import InputError, Problem
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.project.project import ProjectSource, read_source
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.schema.base import FileModel
from doorsmith_editor.exchange.importers.common.fingerprints import MapFingerprint
from doorsmith_editor.exchange.importers.common.link_rules import LinkRule, StoredLink
from doorsmith_editor.exchange.importers.common.source import SINGLE_MAP, ImportOptions, Meaning, Movement, Role
from doorsmith_editor.project.document.naming import slug, unique_name

OF_A_LEVEL = ("thing:", "name:", "start:", "cells:")
"""The starts of the keys of `ImportRecord.ids` that go on with a level's source id and a slash."""


class ImportRecord(FileModel):
    """A file in imports/."""

    source: str
    """The imported file's name, without its folder. For a set of files, their folder's name."""
    location: str | None = None
    """Where that file was. See `locations`."""
    members: list[str] = Field(default_factory=list)
    """The files of a set, by their paths from the folder at `location`."""
    roles: dict[str, Role] = Field(default_factory=dict)
    choices: dict[str, bool] = Field(default_factory=dict)
    movement: Movement | None = None
    markers: dict[str, Meaning] = Field(default_factory=dict)
    edge_doors: bool | None = None
    link_rules: list[LinkRule] = Field(default_factory=list)
    links: list[StoredLink] = Field(default_factory=list)
    ids: dict[str, str] = Field(default_factory=dict)
    """What each of the source's ids became."""
    origins: dict[str, str] = Field(default_factory=dict)
    """For each image that it copied in, the location of the file that it was made from."""
    files: dict[str, str] = Field(default_factory=dict)
    """The text of each file as the import made it: the base that later edits and the next import are merged on."""

    @property
    def options(self) -> ImportOptions:
        return ImportOptions(self.roles, self.choices, self.movement, self.markers, edge_doors=self.edge_doors)

    def ids_of(self, kind: str) -> dict[str, str]:
        """The ids of one kind, such as "scene", by the source's id."""
        return {key[len(kind) + 1 :]: value for key, value in self.ids.items() if key.startswith(f"{kind}:")}

    def without_scenes(self) -> "ImportRecord":
        ids = {key: value for key, value in self.ids.items() if not key.startswith(("scene:", *OF_A_LEVEL, "layer:"))}
        files = {path: text for path, text in self.files.items() if not path.startswith("scenes/")}
        return self.changed(ids=ids, files=files).without("links", "members")

    def encode(self) -> bytes:
        data = self.model_dump(exclude_defaults=True)
        try:
            return to_json(data, indent=1) + b"\n"
        except (PydanticSerializationError, UnicodeError):  # the names of files and objects may not be text
            return f"{json.dumps(data, indent=1, ensure_ascii=False)}\n".encode(errors="replace")


@dataclass(eq=False)
class PastImport:
    """A record, and what has become of its files in the project."""

    path: str
    record: ImportRecord
    project: ProjectSource
    _made: dict[str, Source[Any]] = field(default_factory=dict, init=False)

    @property
    def is_single_map(self) -> bool:
        return SINGLE_MAP in self.record.ids_of("scene")

    def made(self, path: str) -> Source[Any]:
        """One of its files, as the import originally made it. Raises `InputError`."""
        if path not in self._made:
            try:
                self._made[path] = read_source(path, self.record.files[path].encode(), self.project.game.model)
            except InputError as error:
                raise InputError(Problem("bad-value", self.path, "files", f"this record is damaged: {error}")) from None
        return self._made[path]

    @cached_property
    def levels(self) -> dict[str, SceneSource]:
        """Its scenes as it made them, by the source's id."""
        made = (self.made(path) for path in self.record.files if path.startswith("scenes/"))
        by_id = {each.model.id: each for each in made if isinstance(each, SceneSource)}
        return {key: by_id[value] for key, value in self.record.ids_of("scene").items() if value in by_id}

    @cached_property
    def scenes(self) -> list[SceneSource]:
        """Its scenes that the project still has, as they are now."""
        found = (self.current(path) for path in self.record.files if path.startswith("scenes/"))
        return [each for each in found if isinstance(each, SceneSource)]

    def readable_scenes(self) -> list[SceneSource]:
        """`scenes`, or none if the record is damaged."""
        try:
            return self.scenes
        except InputError:
            return []

    @property
    def is_alive(self) -> bool:
        """Whether any of its scenes is still in the project, so that there is something to update."""
        return bool(self.scenes) or any(
            x.startswith("scenes/") for x in self.record.files.keys() & self.project.unreadable
        )

    def paths_by_id(self) -> dict[tuple[str, str], str]:
        """The path of each of its files, by folder and id."""
        known = (path for path in self.record.files if self.project.collection_for(path) is not None)
        return {(path.partition("/")[0], self.made(path).model.id): path for path in known}

    def current(self, path: str) -> Source[Any] | None:
        """What one of its files is now. Its id or its file's name may have changed, and for a scene both."""
        collection: dict[str, Source[Any]] = self.project.collection_for(path) or {}
        if path in collection or not collection or path in self.project.unreadable:
            return collection.get(path)
        made = self.made(path)
        others = [each for each in collection.values() if each.path not in self.record.files]
        found = next((each for each in others if made.model.id in _ids(each)), None)
        if found is None and isinstance(made, SceneSource):
            found = next((each for each in others if each.model.title == made.model.title), None)
            if (
                isinstance(found, SceneSource)
                and MapFingerprint.of(made).share_kept_in(MapFingerprint.of(found)) <= 0.5
            ):
                return None
        return found


def _ids(source: Source[Any]) -> tuple[str, ...]:
    return (source.model.id, source.model.identity) if isinstance(source, SceneSource) else (source.model.id,)


def past_imports(project: ProjectSource, file_name: str) -> list[PastImport]:
    """A project's imports, the oldest of each file first.

    Raises `InputError` if a record for `file_name` is damaged.
    """
    found = []
    for path in sorted(project.files.find("imports", ".json"), key=lambda path: (len(path), path)):
        try:
            if data := project.files.read(path):
                found.append(PastImport(path, read_model(ImportRecord, data, path), project))
        except InputError:
            if file_name and path.startswith(f"imports/{slug(file_name, 'map')}_"):
                raise
    return found


def new_record_path(record: ImportRecord, taken: Collection[str]) -> str:
    # The hash keeps two branches that import different files of one name from adding the same path.
    digest = hashlib.sha256((record.location or record.source).encode(errors="replace")).hexdigest()[:6]
    stem = unique_name(f"{slug(record.source, 'map')}_{digest}", (PurePosixPath(path).stem for path in taken), "_")
    return f"imports/{stem}.json"
