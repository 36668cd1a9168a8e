"""Collecting an import's new files, choosing free ids and paths, and reusing what the project already has."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path, PurePosixPath
from typing import TypeVar

from doorsmith.core.problems import InputError
from doorsmith.model.components.entity import Archetype, Components
from doorsmith.model.io.media import IMAGE_SUFFIXES
from doorsmith.model.map.terrain_set import TerrainSet
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import Source
from doorsmith_editor.exchange.importers.common.archetype_sharing import TYPE_PROP, ArchetypeSharing
from doorsmith_editor.exchange.importers.common.limits import within_limits
from doorsmith_editor.exchange.importers.common.locations import file_at
from doorsmith_editor.exchange.importers.common.records import ImportRecord, PastImport
from doorsmith_editor.exchange.importers.common.source import ImportResult, SourceLevel
from doorsmith_editor.project.document.naming import slug, unique_name

_MAX_NAME_LENGTH = 190  # leaves room for a number within the models' 200
_SUBJECTS_SHOWN = 4
_LibraryModel = TypeVar("_LibraryModel", Tileset, TerrainSet)

Progress = Callable[[str, float | None], object]
"""Told what is being done, and how much of it, from 0 to 1. It may raise, to cancel the import."""


def no_progress(text: str, share: float | None) -> None:
    pass


def display_name(text: str, fallback: str) -> str:
    """`text` as a name that the models accept."""
    return text.encode(errors="replace").decode().strip()[:_MAX_NAME_LENGTH] or fallback


class ImportBuilder:
    """What one import adds to a project, whatever the format that it reads.

    A `key` is the source's own id for something. What had that key in the file's last import keeps its id or path.
    """

    def __init__(
        self,
        project: ProjectSource,
        earlier: ImportRecord | None = None,
        others: Sequence[PastImport] = (),
        progress: Progress = no_progress,
    ) -> None:
        """`earlier` is the record of the file's last import, and `others` are the imports of other files."""
        self.project = project
        self._files_in = cache(lambda folder: project.files.find(folder, ".json"))
        self.progress = progress
        self.past = PastImport("imports", earlier, project) if earlier else None
        self.skipped: dict[str, str] = {}
        """Why each level or file was left out, by its source id or its path."""
        self.errors: list[InputError] = []
        self.earlier_ids = earlier.ids if earlier else {}
        self.tilesets = project.tilesets_by_id()
        """The project's and the new ones, by id."""
        self.terrains = project.terrains_by_id()
        self._identities: list[tuple[str, str]] = []
        self.result = ImportResult()
        self._notes: dict[str, dict[str, None]] = {}
        self.others = others
        self._sharing = ArchetypeSharing(project, earlier, others)
        self._types: dict[str, tuple[str, Components]] = {}

    def finish(self) -> ImportResult:
        self.result.notes = [_sentence(text, list(subjects)) for text, subjects in self._notes.items()]
        self.result.skipped = list(self.skipped.values())
        return self.result

    @contextmanager
    def converting(self, key: str, file: Path | str, name: str, share: float) -> Iterator[None]:
        """Report progress on one level, and skip that level if it cannot be converted."""
        self.progress(f"Converting {name}", share or None)
        try:
            with within_limits(file):
                yield
        except InputError as error:
            self.errors.append(error)
            self.skipped[key] = str(error) if name in str(error) else f"{name}: {error}"

    def held_levels(self, levels: Sequence[SourceLevel]) -> list[str]:
        """The last import's levels that are missing only because they, or a file that lists them, cannot be read."""
        read = {level.source_id for level in levels}
        any_could_be = any(key.lower().endswith((".world", ".ldtk")) for key in self.skipped)
        before = self.past.record.ids_of("scene") if self.past else {}
        self.result.held = [key for key in before if key not in read and (any_could_be or key in self.skipped)]
        return self.result.held

    def note(self, text: str, subject: str = "") -> None:
        """Report something lost or approximated.

        Notes with the same `text` become one sentence that lists their subjects.
        """
        subjects = self._notes.setdefault(text, {})
        if subject:
            subjects[subject] = None

    def remember(self, key: str, value: str) -> str:
        """Keep a value for the next import, which finds it in `earlier_ids`."""
        self.result.ids[key] = value
        return value

    def scene_identity(self, wanted: str, key: str = "", wanted_id: str = "") -> tuple[str, str]:
        """A free id and name for a scene. The id is made from the name, unless one is wanted."""
        own_id = self.earlier_ids.get(f"scene:{key}")
        others = [source.model for source in self.project.scenes.values() if source.model.id != own_id]
        ids = [*(scene.id for scene in others), *(new_id for new_id, _ in self._identities)]
        # Commands take an id or a name, so a name must not be another scene's id either.
        names = [*ids, *(scene.title for scene in others), *(name for _, name in self._identities)]
        name = unique_name(display_name(wanted, "map"), names)
        paths = [*self.project.scenes, *self.project.registered_paths()]
        self._identities.append(
            (self._claim(f"scene:{key}", slug(wanted_id or name, "map"), "scenes", ids, paths), name)
        )
        return self._identities[-1]

    def add_image(self, stem: str, suffix: str, data: bytes, origin: Path, key: str = "") -> str:
        """The path inside the project of an image with these bytes, made from the file `origin`.

        The key is its name if not given.
        """
        key = self._unique_key(f"image:{key or stem}{suffix}")
        digest = hashlib.sha256(data).hexdigest()
        own_path, _, own_digest = self.earlier_ids.get(key, "").rpartition(" ")
        copies = self._images[digest]
        if own_path in copies or (own_digest == digest and self.project.files.stamp(own_path) is not None):
            path = own_path
        elif shared := next((each for each in copies if not self._belongs_elsewhere(each, origin)), None):
            return shared
        else:
            # The last import's copy is replaced, unless somebody has painted on it since.
            if own_path in self._images[own_digest] and own_path not in self.result.assets:
                self._images[own_digest].remove(path := own_path)
            else:
                taken = [*self.project.files.find("assets", suffix), *self.result.assets]
                name = unique_name(slug(stem, "image"), (PurePosixPath(each).stem for each in taken), "_")
                path = f"assets/{name}{suffix}"
            self.result.assets[path] = data
        copies += [] if path in copies else [path]
        self.result.origins[path] = origin
        self.remember(key, f"{path} {digest}")
        return path

    def add_tileset(self, tileset: Tileset, key: str = "") -> Tileset:
        """Add a tileset under a free id, or return the project's own if one differs from it only in name."""
        key = self._unique_key(f"tileset:{key or tileset.id}")
        if key not in self.earlier_ids and (known := _find_equivalent(tileset, self.tilesets.values())):
            return known
        added = tileset.changed(id=self._claim(key, tileset.id, "tilesets", self.tilesets, self.project.tilesets))
        self.tilesets[added.id] = added
        self.result.tilesets.append(Source(f"tilesets/{added.id}.json", added))
        return added

    def add_terrain(self, terrain: TerrainSet, key: str = "") -> TerrainSet:
        """Add or reuse a terrain, as `add_tileset` does. Use the id of the one that is returned."""
        key = self._unique_key(f"terrain:{key or terrain.id}")
        if key not in self.earlier_ids and (known := _find_equivalent(terrain, self.terrains.values())):
            return known
        added = terrain.changed(id=self._claim(key, terrain.id, "terrains", self.terrains, self.project.terrains))
        self.terrains[added.id] = added
        self.result.terrains.append(Source(f"terrains/{added.id}.json", added))
        return added

    def archetype_for(self, kind: str, components: Components) -> tuple[str, Components]:
        """The id and components of the archetype for an object type, made from `components` if there is none yet.

        Only an archetype that an import made is reused: a type named "door" is not the project's own door.
        """
        if kind not in self._types:
            self._types[kind] = self._sharing.reusable(kind, components) or self._add_archetype(kind, components)
        return self._types[kind]

    def _add_archetype(self, kind: str, components: Components) -> tuple[str, Components]:
        ids = [source.model.id for source in [*self.project.archetypes.values(), *self.result.archetypes]]
        wanted = slug(kind, "object")
        key = f"archetype:{kind}"
        if (safe := self._sharing.safe_update(kind, components)) is None:
            self.earlier_ids = {other: value for other, value in self.earlier_ids.items() if other != key}
        free = self._claim(key, wanted, "archetypes", ids, self.project.archetypes)
        if free != wanted and key not in self.earlier_ids:
            self.note(f"The type {kind!r} became the archetype {free!r}, because {wanted!r} is taken")
        marked = (safe or components).changed(props={TYPE_PROP: kind})
        self.result.archetypes.append(Source(f"archetypes/{free}.json", Archetype(id=free, components=marked)))
        return free, marked

    def _belongs_elsewhere(self, image: str, origin: Path) -> bool:
        """Whether another import copied it from another file, and so would replace it when that file changes."""
        locations = (past.record.origins[image] for past in self.others if image in past.record.origins)
        files = (file_at(location, self.project.files.root) for location in locations)
        return any(file and not file.samefile(origin) for file in files)

    def _unique_key(self, key: str) -> str:
        return unique_name(key, self.result.ids, "#")

    def _claim(self, key: str, wanted: str, folder: str, ids: Iterable[str], paths: Iterable[str]) -> str:
        """The id that `key` had, or else one that is free both as an id and as the name of a file in `folder`."""
        if key in self.earlier_ids:
            return self.remember(key, self.earlier_ids[key])
        prefix = key[: key.index(":") + 1]
        reserved = [value for other, value in self.earlier_ids.items() if other.startswith(prefix)]
        # An id that another import made stays its own when the file is deleted or renamed, or it would update this one.
        reserved += [x for past in self.others if past.is_alive for x in past.record.ids_of(prefix[:-1]).values()]
        files = [*paths, *self._files_in(folder)]
        return self.remember(key, unique_name(wanted, [*ids, *reserved, *(PurePosixPath(f).stem for f in files)], "_"))

    @cached_property
    def _images(self) -> dict[str, list[str]]:
        """Paths, by the digest of their content."""
        images: dict[str, list[str]] = defaultdict(list)
        for path in self.project.files.find("assets", *IMAGE_SUFFIXES):
            with suppress(InputError):  # an unreadable file is only one that cannot be reused
                images[hashlib.sha256(self.project.files.read(path)).hexdigest()].append(path)
        return images


def _find_equivalent(model: _LibraryModel, known: Iterable[_LibraryModel]) -> _LibraryModel | None:
    content = model.model_dump(exclude={"id", "name"})
    return next((each for each in known if each.model_dump(exclude={"id", "name"}) == content), None)


def _sentence(text: str, subjects: list[str]) -> str:
    if not subjects:
        return f"{text}."
    more = f" and {len(subjects) - _SUBJECTS_SHOWN} more" if len(subjects) > _SUBJECTS_SHOWN else ""
    return f"{text}: {', '.join(subjects[:_SUBJECTS_SHOWN])}{more}."
