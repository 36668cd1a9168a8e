"""The index of a whole project, updated incrementally."""

from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping
from weakref import WeakKeyDictionary

from doorsmith.core.problems import Problem
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.worlds.generated_scene import generate_scene
from doorsmith.worlds.seeds import world_of
from doorsmith_editor.analysis.index.file_index import FileIndex, FileLocation, Link, index_game, index_library
from doorsmith_editor.analysis.index.scene_index import ExitFinder, SceneIndex
from doorsmith_editor.analysis.index.script_index import ScriptIndex
from doorsmith_editor.analysis.lint.media import MediaChecks

_Results = dict[Hashable, list[Problem]]


class _SceneFiles(Mapping[SceneSource, FileIndex]):
    """Each scene's `FileIndex`, which is made as it is first read."""

    def __init__(self, scenes: dict[SceneSource, SceneIndex]) -> None:
        self._scenes = scenes

    def __getitem__(self, scene: SceneSource) -> FileIndex:
        return self._scenes[scene].whole

    def __contains__(self, scene: object) -> bool:
        return scene in self._scenes

    def __iter__(self) -> Iterator[SceneSource]:
        return iter(self._scenes)

    def __len__(self) -> int:
        return len(self._scenes)


class ProjectIndex:
    """The `FileIndex` of every file. Call `refresh` after edits; it reindexes only the scenes that changed."""

    def __init__(self, project: ProjectSource) -> None:
        self.project = project
        self._archetypes: list[object] | None = None
        self._cache: WeakKeyDictionary[SceneSource, SceneIndex] = WeakKeyDictionary()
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
            self._exits = ExitFinder(self.catalogue)
            self._archetypes = archetypes
            self._cache.clear()
        self.by_id = project.scenes_by_id()
        self.registered = set(project.registered())
        if self._game_inputs != (inputs := (project.game.model, self.catalogue)):
            self._game_inputs = inputs
            self.game = index_game(*inputs)
        self._scenes = {scene: self._index_of(scene) for scene in project.all_scenes()}
        self.scenes: Mapping[SceneSource, FileIndex] = _SceneFiles(self._scenes)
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

    def links(self, scenes: Container[SceneSource] | None = None) -> list[Link]:
        """Those of game.json, and of every scene or just of `scenes`. Quicker than through `all_files`."""
        chosen = (each for scene, each in self._scenes.items() if scenes is None or scene in scenes)
        return [*self.game.links, *(link for each in chosen for link in each.links)]

    def wins(self) -> list[FileLocation]:
        """Where each `win` action of the game is. Quicker than through `game_files`."""
        registered = (each for scene, each in self._scenes.items() if scene in self.registered)
        return [*self.library.wins, *self.game.wins, *(win for each in registered for win in each.wins)]

    def _index_of(self, scene: SceneSource) -> SceneIndex:
        model = scene.model
        if world_of(model, self.project.game.model):
            model = generate_scene(self.project, scene).model
        known = self._cache.get(scene)
        if known is None or known.model is not model or known.path != scene.path:
            known = self._cache[scene] = SceneIndex(scene.path, model, self._exits)
        return known
