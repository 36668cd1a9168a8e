"""The facts of a whole project, kept current cheaply."""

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

_Answers = dict[Hashable, list[Problem]]


class ProjectIndex:
    """Call `refresh` after edits. It looks again only at the scenes whose entities or rules changed."""

    def __init__(self, project: ProjectSource) -> None:
        self.project = project
        self._archetypes: list[object] | None = None
        self._cache: WeakKeyDictionary[SceneSource, tuple[object, FileIndex]] = WeakKeyDictionary()
        self._library: tuple[object, FileIndex] = None, FileIndex()
        self._surroundings: list[object] = []
        self._findings: WeakKeyDictionary[SceneSource, tuple[int, SceneModel, _Answers]] = WeakKeyDictionary()
        self.scripts = ScriptIndex(project.files)
        """It reads the disk, so it is refreshed apart, and not after each edit."""
        self.scripts.refresh()
        self.media = MediaChecks(project.files)
        self.refresh()

    def refresh(self) -> None:
        project = self.project
        archetypes: list[object] = [source.model for source in project.archetypes.values()]
        if archetypes != self._archetypes:
            self._archetypes, self.catalogue = archetypes, project.catalogue()
            self._cache.clear()
        self.by_id = project.scenes_by_id()
        self.registered = set(project.registered())
        self.game = index_game(project.game.model, self.catalogue)
        self.scenes = {scene: self._facts(scene) for scene in project.all_scenes()}
        self.knows_every_scene = project.scenes.keys() >= set(project.registered_paths())
        """If a scene's file is broken or missing, a name that is not found may well be in it."""
        surroundings = [project.game.model, self.catalogue, *(each.model for each in project.tilesets.values())]
        if surroundings != self._surroundings:
            self._surroundings = surroundings
            self._findings.clear()

    def remembered(
        self, scene: SceneSource, question: Hashable, find: Callable[[], Iterable[Problem]]
    ) -> list[Problem]:
        """For a check that reads no other scene: it is run again only after an edit that could change its answer."""
        revision, model, answers = self._findings.get(scene, (None, None, {}))
        if revision != scene.revision or model is not scene.model:
            self._findings[scene] = scene.revision, scene.model, (answers := {})
        if question not in answers:
            answers[question] = list(find())
        return answers[question]

    @property
    def library(self) -> FileIndex:
        """The facts of the archetypes' and the tilesets' own files."""
        project = self.project
        sources = [
            {path: each.model for path, each in project.archetypes.items()},
            {path: each.model for path, each in project.tilesets.items()},
        ]
        if sources != self._library[0]:
            self._library = sources, index_library(project)
        return self._library[1]

    def in_game(self) -> list[FileIndex]:
        """The facts of game.json and of the registered scenes."""
        return [self.game, *(facts for scene, facts in self.scenes.items() if scene in self.registered)]

    def everything(self) -> list[FileIndex]:
        return [self.game, *self.scenes.values()]

    def links(self) -> list[Link]:
        return [link for facts in self.everything() for link in facts.links]

    def _facts(self, scene: SceneSource) -> FileIndex:
        if (known := self._cache.get(scene)) and known[0] is scene.model and scene.model.size:
            return known[1]  # hand-built, and unchanged
        model = generate_scene(self.project, scene).model
        if scene not in self._cache or self._cache[scene][0] is not model:
            self._cache[scene] = model, index_scene(scene, model, self.catalogue)
        return self._cache[scene][1]
