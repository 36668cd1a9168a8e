"""The index of a whole project, updated incrementally."""

from collections.abc import Callable, Hashable, Iterable
from weakref import WeakKeyDictionary

from doorsmith.core.problems import Problem
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.worlds.generated_scene import generate_scene
from doorsmith_editor.analysis.index.file_index import FileIndex, Link, index_game, index_library, index_scene
from doorsmith_editor.analysis.index.script_index import ScriptIndex
from doorsmith_editor.analysis.lint.media import MediaChecks

_Results = dict[Hashable, list[Problem]]


class ProjectIndex:
    """The `FileIndex` of every file. Call `refresh` after edits; it reindexes only the scenes that changed."""

    def __init__(self, project: ProjectSource) -> None:
        self.project = project
        self._archetypes: list[object] | None = None
        self._cache: WeakKeyDictionary[SceneSource, tuple[object, FileIndex]] = WeakKeyDictionary()
        self._library: tuple[object, FileIndex] = None, FileIndex()
        self._game_inputs: object = None
        self._shared_inputs: list[object] = []
        self._check_results: WeakKeyDictionary[SceneSource, tuple[int, SceneModel, _Results]] = WeakKeyDictionary()
        self.scripts = ScriptIndex(project.files)
        """It reads the disk, so it is refreshed separately, and not after each edit."""
        self.scripts.refresh()
        self.media = MediaChecks(project.files)
        self.refresh()

    def refresh(self) -> None:
        project = self.project
        archetypes: list[object] = [source.model for source in project.archetypes.values()]
        if archetypes != self._archetypes:
            self.catalogue = project.catalogue()
            self._archetypes = archetypes
            self._cache.clear()
        self.by_id = project.scenes_by_id()
        self.registered = set(project.registered())
        if self._game_inputs != (inputs := (project.game.model, self.catalogue)):
            self._game_inputs = inputs
            self.game = index_game(*inputs)
        self.scenes = {scene: self._index_of(scene) for scene in project.all_scenes()}
        self.knows_every_scene = project.scenes.keys() >= set(project.registered_paths())
        """False if a registered scene's file is broken or missing. An unresolved name may then be defined there."""
        shared_inputs = [project.game.model, self.catalogue, *(each.model for each in project.tilesets.values())]
        if shared_inputs != self._shared_inputs:
            self._shared_inputs = shared_inputs
            self._check_results.clear()

    def cached_check(self, scene: SceneSource, key: Hashable, find: Callable[[], Iterable[Problem]]) -> list[Problem]:
        """Run a check that reads only one scene, or return its last result if no edit since could change that."""
        revision, model, results = self._check_results.get(scene, (None, None, {}))
        if revision != scene.revision or model is not scene.model:
            self._check_results[scene] = scene.revision, scene.model, (results := {})
        if key not in results:
            results[key] = list(find())
        return results[key]

    @property
    def library(self) -> FileIndex:
        """The index of the archetypes', the tilesets' and the terrains' files."""
        project = self.project
        sources = [
            {path: each.model for path, each in project.archetypes.items()},
            {path: each.model for path, each in project.tilesets.items()},
            {path: each.model for path, each in project.terrains.items()},
        ]
        if sources != self._library[0]:
            self._library = sources, index_library(project)
        return self._library[1]

    def game_files(self) -> list[FileIndex]:
        """The indexes of game.json and the registered scenes."""
        return [self.game, *(file_index for scene, file_index in self.scenes.items() if scene in self.registered)]

    def all_files(self) -> list[FileIndex]:
        """The indexes of game.json and every scene, including drafts."""
        return [self.game, *self.scenes.values()]

    def links(self) -> list[Link]:
        return [link for file_index in self.all_files() for link in file_index.links]

    def _index_of(self, scene: SceneSource) -> FileIndex:
        if (known := self._cache.get(scene)) and known[0] is scene.model and scene.model.size:
            return known[1]  # hand-built, and unchanged
        model = generate_scene(self.project, scene).model
        if scene not in self._cache or self._cache[scene][0] is not model:
            self._cache[scene] = model, index_scene(scene, model, self.catalogue)
        return self._cache[scene][1]
