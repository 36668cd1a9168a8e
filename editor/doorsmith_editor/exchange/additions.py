"""Gathers an import's new files: picks ids and paths that are free, and reuses what the project already has."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath

from doorsmith.core.problems import InputError
from doorsmith.model.components import Archetype, Components
from doorsmith.model.project import ProjectSource
from doorsmith.model.project_files import IMAGE_SUFFIXES
from doorsmith.model.sources import SceneSource, Source
from doorsmith.model.tileset import Tileset
from doorsmith_editor.exchange.imported import Imported
from doorsmith_editor.project.naming import numbered, slug

TYPE_PROP = "imported_type"
"""The prop that marks an archetype as standing for another editor's object type."""

_LONGEST_NAME = 190  # leaves room for a number within the models' 200
_SUBJECTS_SHOWN = 4


def display_name(text: str, fallback: str) -> str:
    """`text` as a name that the models accept."""
    return text.encode(errors="replace").decode().strip()[:_LONGEST_NAME] or fallback


class Additions:
    """What one import adds to a project, whatever the format that it reads."""

    def __init__(self, project: ProjectSource) -> None:
        self.project = project
        self.tilesets = project.tilesets_by_id()
        """The project's and the new ones, by id."""
        self._result = Imported()
        self._notes: dict[str, dict[str, None]] = {}
        self._types = {
            kind: (source.model.id, self._inherited(source.model))
            for source in project.archetypes.values()
            if isinstance(kind := (source.model.components.props or {}).get(TYPE_PROP), str)
        }

    def finish(self) -> Imported:
        self._result.notes = [_sentence(text, list(subjects)) for text, subjects in self._notes.items()]
        return self._result

    def note(self, text: str, subject: str = "") -> None:
        """Record a loss. Notes with the same `text` become one sentence that lists their subjects."""
        subjects = self._notes.setdefault(text, {})
        if subject:
            subjects[subject] = None

    def scene_identity(self, wanted: str) -> tuple[str, str]:
        """A free id and name for the next scene."""
        scenes = [source.model for source in [*self.project.scenes.values(), *self._result.scenes]]
        ids = [scene.id for scene in scenes]
        # Commands take an id or a name, so a name must not be another scene's id either.
        name = numbered(display_name(wanted, "map"), [*ids, *(scene.title for scene in scenes)])
        paths = [*self.project.scenes, *self.project.registered_paths(), *(new.path for new in self._result.scenes)]
        return self._free_id(slug(name, "map"), "scenes", ids, paths), name

    def add_scene(self, scene: SceneSource) -> None:
        self._result.scenes.append(scene)

    def add_image(self, stem: str, suffix: str, data: bytes) -> str:
        """The path inside the project of an image with these bytes."""
        digest = hashlib.sha256(data).digest()
        if digest not in self._images:
            taken = [*self.project.files.find("assets", suffix), *self._result.assets]
            name = numbered(slug(stem, "image"), (PurePosixPath(path).stem for path in taken), "_")
            self._images[digest] = path = f"assets/{name}{suffix}"
            self._result.assets[path] = data
        return self._images[digest]

    def add_tileset(self, tileset: Tileset) -> Tileset:
        """The project's tileset that differs from this one in name alone, or else this one under a free id."""
        content = tileset.model_dump(exclude={"id", "name"})
        for known in self.tilesets.values():
            if known.image == tileset.image and known.model_dump(exclude={"id", "name"}) == content:
                return known
        added = tileset.changed(id=self._free_id(tileset.id, "tilesets", self.tilesets, self.project.tilesets))
        self.tilesets[added.id] = added
        self._result.tilesets.append(Source(f"tilesets/{added.id}.json", added))
        return added

    def archetype_for(self, kind: str, components: Components) -> tuple[str, Components]:
        """The id and components of the archetype for an object type, made from `components` if there is none yet.

        Only an archetype that an import made is reused: a type named "door" is not the project's own door.
        """
        if kind not in self._types:
            ids = [source.model.id for source in [*self.project.archetypes.values(), *self._result.archetypes]]
            wanted = slug(kind, "object")
            free = self._free_id(wanted, "archetypes", ids, self.project.archetypes)
            if free != wanted:
                self.note(f"The type {kind!r} became the archetype {free!r}, because {wanted!r} is taken")
            marked = components.changed(props={TYPE_PROP: kind})
            self._result.archetypes.append(Source(f"archetypes/{free}.json", Archetype(id=free, components=marked)))
            self._types[kind] = free, marked
        return self._types[kind]

    def _inherited(self, archetype: Archetype) -> Components:
        return self.project.catalogue().inherited(archetype.id) if archetype.extends else archetype.components

    def _free_id(self, wanted: str, folder: str, ids: Iterable[str], paths: Iterable[str]) -> str:
        """An id that is free both as an id and as the name of a file in `folder`."""
        files = [*paths, *self.project.files.find(folder, ".json")]
        return numbered(wanted, [*ids, *(PurePosixPath(path).stem for path in files)], "_")

    @cached_property
    def _images(self) -> dict[bytes, str]:
        """Paths, by the digest of their content."""
        images: dict[bytes, str] = {}
        for path in self.project.files.find("assets", *IMAGE_SUFFIXES):
            with suppress(InputError):  # an unreadable file is only one that cannot be reused
                images.setdefault(hashlib.sha256(self.project.files.read(path)).digest(), path)
        return images


def _sentence(text: str, subjects: list[str]) -> str:
    if not subjects:
        return f"{text}."
    more = f" and {len(subjects) - _SUBJECTS_SHOWN} more" if len(subjects) > _SUBJECTS_SHOWN else ""
    return f"{text}: {', '.join(subjects[:_SUBJECTS_SHOWN])}{more}."
