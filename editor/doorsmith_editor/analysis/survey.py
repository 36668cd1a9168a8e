"""The facts of a whole project, kept current cheaply."""

from collections.abc import Callable, Hashable, Iterable
from weakref import WeakKeyDictionary

from doorsmith.core.problems import Problem
from doorsmith.model.project import ProjectSource
from doorsmith.model.scene import Scene
from doorsmith.model.sources import SceneSource
from doorsmith.worlds.grown import grown
from doorsmith_editor.analysis.facts import Facts, Link, game_facts, library_facts, scene_facts
from doorsmith_editor.analysis.media_checks import MediaChecks
from doorsmith_editor.analysis.scripts import ScriptIndex

_Answers = dict[Hashable, list[Problem]]


class Survey:
    """Call `refresh` after edits. It looks again only at the scenes whose entities or rules changed."""

    def __init__(self, project: ProjectSource) -> None:
        self.project = project
        self._archetypes: list[object] | None = None
        self._cache: WeakKeyDictionary[SceneSource, tuple[object, Facts]] = WeakKeyDictionary()
        self._library: tuple[object, Facts] = None, Facts()
        self._surroundings: list[object] = []
        self._findings: WeakKeyDictionary[SceneSource, tuple[int, Scene, _Answers]] = WeakKeyDictionary()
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
        self.game = game_facts(project.game.model, self.catalogue)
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
    def library(self) -> Facts:
        """The facts of the archetypes' and the tilesets' own files."""
        project = self.project
        sources = [
            {path: each.model for path, each in project.archetypes.items()},
            {path: each.model for path, each in project.tilesets.items()},
        ]
        if sources != self._library[0]:
            self._library = sources, library_facts(project)
        return self._library[1]

    def in_game(self) -> list[Facts]:
        """The facts of game.json and of the registered scenes."""
        return [self.game, *(facts for scene, facts in self.scenes.items() if scene in self.registered)]

    def everything(self) -> list[Facts]:
        return [self.game, *self.scenes.values()]

    def links(self) -> list[Link]:
        return [link for facts in self.everything() for link in facts.links]

    def _facts(self, scene: SceneSource) -> Facts:
        if (known := self._cache.get(scene)) and known[0] is scene.model and scene.model.size:
            return known[1]  # hand-built, and unchanged
        model = grown(self.project, scene).model
        if scene not in self._cache or self._cache[scene][0] is not model:
            self._cache[scene] = model, scene_facts(scene, model, self.catalogue)
        return self._cache[scene][1]
