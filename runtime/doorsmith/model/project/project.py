"""`ProjectSource`, a whole project in memory, and reading one from its folder."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from doorsmith.core.gc_pause import gc_paused
from doorsmith.core.problems import InputError, Problem, suggestion
from doorsmith.core.transaction import finish_interrupted
from doorsmith.model.components.entity import Archetype, Components
from doorsmith.model.entities.archetypes import ArchetypeCatalogue
from doorsmith.model.game.settings import GameModel
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.io.project_files import ProjectFiles, scene_path
from doorsmith.model.logic.rules import Rule
from doorsmith.model.map.terrain_set import TerrainSet
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.base import FileModel

T = TypeVar("T")

GAME_FILE = "game.json"
SOURCE_FOLDERS: dict[str, type[FileModel]] = {
    "tilesets": Tileset,
    "terrains": TerrainSet,
    "archetypes": Archetype,
    "stamps": SceneModel,
    "templates": SceneModel,
    "scenes": SceneModel,
}
"""The model of the files in each folder. Each folder's name is also an attribute of `ProjectSource`."""


@dataclass(eq=False)
class ProjectSource:
    """Every JSON file of a project, by path."""

    files: ProjectFiles
    game: Source[GameModel]
    scenes: dict[str, SceneSource] = field(default_factory=dict)
    """Registered scenes and drafts."""
    archetypes: dict[str, Source[Archetype]] = field(default_factory=dict)
    tilesets: dict[str, Source[Tileset]] = field(default_factory=dict)
    unreadable: dict[str, tuple[Problem, ...]] = field(default_factory=dict)
    """Files that could not be read, and why."""
    stamps: dict[str, Source[SceneModel]] = field(default_factory=dict)
    """Saved fragments of scenes, to paint with. Each keeps the id of its source scene, and is not part of the game."""
    templates: dict[str, Source[SceneModel]] = field(default_factory=dict)
    """Scenes to create new ones from. Like stamps, they are not part of the game."""
    terrains: dict[str, Source[TerrainSet]] = field(default_factory=dict)
    _registered_cache: tuple[object, list[str]] = field(default=(None, []), init=False, repr=False)

    def sources(self) -> list[Source[Any]]:
        return [*(source for folder in SOURCE_FOLDERS for source in getattr(self, folder).values()), self.game]

    def collection_for(self, path: str) -> dict[str, Any] | None:
        """The collection that a file belongs in. None for game.json, and for a file that has no model."""
        folder = path.partition("/")[0]
        return getattr(self, folder) if folder in SOURCE_FOLDERS and path.lower().endswith(".json") else None

    def read_problems(self) -> list[Problem]:
        """Why the `unreadable` files could not be read."""
        return [problem for found in self.unreadable.values() for problem in found]

    def registered_paths(self) -> list[str]:
        """The registered scenes' paths, in order. One that is listed twice counts once."""
        if (listed := self.game.model.scenes) is not self._registered_cache[0]:
            self._registered_cache = listed, list(dict.fromkeys(filter(None, map(scene_path, listed))))
        return self._registered_cache[1].copy()

    def registered(self) -> list[SceneSource]:
        return [self.scenes[path] for path in self.registered_paths() if path in self.scenes]

    def startup(self) -> SceneSource | None:
        """The first registered scene. None if there is none, or its file is missing or broken."""
        return self.scenes.get(next(iter(self.registered_paths()), ""))

    def all_scenes(self) -> list[SceneSource]:
        """The registered scenes in order, then the drafts."""
        return list(dict.fromkeys([*self.registered(), *(self.scenes[path] for path in sorted(self.scenes))]))

    def scenes_by_id(self) -> dict[str, SceneSource]:
        return {scene.model.id: scene for scene in reversed(self.all_scenes())}

    def find_scene(self, id_or_name: str) -> SceneSource:
        """A scene by id or name. Raises `InputError` if there is no such scene."""
        known = {scene.model.title: scene for scene in reversed(self.all_scenes())} | self.scenes_by_id()
        if id_or_name not in known:
            message = f"there is no scene {id_or_name!r}{suggestion(id_or_name, known)}"
            broken = [found for path, all_found in self.unreadable.items() if scene_path(path) for found in all_found]
            raise InputError(Problem("unknown-scene", str(self.files.root), "", message), *broken)
        return known[id_or_name]

    def tilesets_by_id(self) -> dict[str, Tileset]:
        return {source.model.id: source.model for source in reversed(self.tilesets.values())}

    def terrains_by_id(self) -> dict[str, TerrainSet]:
        return {source.model.id: source.model for source in reversed(self.terrains.values())}

    def catalogue(self) -> ArchetypeCatalogue:
        return ArchetypeCatalogue({source.model.id: source.model for source in reversed(self.archetypes.values())})


@gc_paused()
def build_shared_models() -> None:
    """Call it before the first use of a model that holds these, or pydantic builds them again inside each."""
    for shared in (Rule, Components):
        shared.model_rebuild()


def read_project(folder: Path) -> ProjectSource:
    """Read a project from its folder, or from the path of its game.json. Runs none of its scripts.

    Raises `InputError` if game.json cannot be read. Other broken files are listed in `unreadable`.
    """
    if folder.name == GAME_FILE and folder.is_file():
        folder = folder.parent
    if not (folder / GAME_FILE).exists():
        cause = "there is no such folder" if not folder.exists() else f"this is not a folder with a {GAME_FILE} in it"
        raise InputError(Problem("missing-file", str(folder), "", cause))
    finish_interrupted(folder)
    return read_files(ProjectFiles(folder))


@gc_paused()
def read_files(files: ProjectFiles) -> ProjectSource:
    """`read_project`, for files that need not be on disk yet."""
    build_shared_models()
    data = files.read(GAME_FILE)
    game = read_model(GameModel, data, GAME_FILE)
    project = ProjectSource(files, Source(GAME_FILE, game, original=data))

    for folder in SOURCE_FOLDERS:
        found = dict.fromkeys(files.find(folder, ".json"))
        registered = project.registered_paths() if folder == "scenes" else []
        present = dict.fromkeys(path for path in registered if path in found or files.stamp(path))
        _read_folder(project, folder, list(present | found))
    return project


def _read_folder(project: ProjectSource, folder: str, paths: list[str]) -> None:
    """Each stage is done for all the files before the next, which keeps its code in the processor's cache."""
    failed: dict[str, tuple[Problem, ...]] = {}

    def stage(work: Callable[[str], T]) -> dict[str, T]:
        results = {}
        for path in paths:
            try:
                if path not in failed:
                    results[path] = work(path)
            except InputError as error:
                failed[path] = error.problems
        return results

    contents = stage(project.files.read)
    models = stage(lambda path: read_model(SOURCE_FOLDERS[folder], contents[path], path))
    getattr(project, folder).update(stage(lambda path: _source(path, models[path], contents[path], project.game.model)))
    project.unreadable |= {path: failed[path] for path in paths if path in failed}


def read_source(path: str, data: bytes, game: GameModel) -> Source[Any]:
    """Parse a file from one of the `SOURCE_FOLDERS`. Raises `InputError`."""
    return _source(path, read_model(SOURCE_FOLDERS[path.partition("/")[0]], data, path), data, game)


def _source(path: str, model: FileModel, data: bytes, game: GameModel) -> Source[Any]:
    if isinstance(model, SceneModel):
        scene = SceneSource.from_model(path, model, game, data)  # for a stamp too, so that a bad row is reported now
        if path.startswith("scenes/"):
            return scene
    return Source(path, model, original=data)
