"""The facts of a whole project, kept current cheaply."""

from weakref import WeakKeyDictionary

from doorsmith.model.project import ProjectSource
from doorsmith.model.sources import SceneSource
from doorsmith.worlds.grown import grown
from doorsmith_editor.analysis.facts import Facts, Link, game_facts, scene_facts
from doorsmith_editor.analysis.scripts import ScriptIndex


class Survey:
    """Call `refresh` after edits. It looks again only at the scenes whose entities or rules changed."""

    def __init__(self, project: ProjectSource) -> None:
        self.project = project
        self._archetypes: list[object] | None = None
        self._cache: WeakKeyDictionary[SceneSource, tuple[object, Facts]] = WeakKeyDictionary()
        self.scripts = ScriptIndex(project.files)
        """It reads the disk, so it is refreshed apart, and not after each edit."""
        self.scripts.refresh()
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

    @property
    def knows_every_scene(self) -> bool:
        """If a scene's file is broken or missing, a name that is not found may well be in it."""
        project = self.project
        return project.scenes.keys() >= set(project.registered_paths())

    def in_game(self) -> list[Facts]:
        """The facts of game.json and of the registered scenes."""
        return [self.game, *(facts for scene, facts in self.scenes.items() if scene in self.registered)]

    def everything(self) -> list[Facts]:
        return [self.game, *self.scenes.values()]

    def links(self) -> list[Link]:
        return [link for facts in self.everything() for link in facts.links]

    def _facts(self, scene: SceneSource) -> Facts:
        model = grown(self.project, scene).model
        if scene not in self._cache or self._cache[scene][0] is not model:
            self._cache[scene] = model, scene_facts(scene, model, self.catalogue)
        return self._cache[scene][1]
