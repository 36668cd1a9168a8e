"""What is known of one scene. The graph needs only its doors, so the rest is indexed when it is first asked for."""

from functools import cached_property

from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Components
from doorsmith.model.entities.archetypes import ArchetypeCatalogue
from doorsmith.model.logic.actions import TravelAction, WinAction
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.base import Model
from doorsmith.model.schema.references import find_models, find_references
from doorsmith_editor.analysis.index.file_index import FileIndex, FileLocation, Link, index_scene

_ONLY_A_DOOR = frozenset({"door"})
_ONLY_A_MAP = frozenset({"format", "id", "name", "size", "layers", "places", "spawn", "entities", "editor"})


class ExitFinder:
    """Tells whether a scene can be left by more than its entities' own doors. It may say yes in error, but never no."""

    def __init__(self, catalogue: ArchetypeCatalogue) -> None:
        self.catalogue = catalogue
        self._of_archetypes: dict[str | None, bool] = {}

    def has_other_exits(self, scene: SceneModel) -> bool:
        """Those are travel and win actions, and the doors of children and of what is spawned."""
        if not scene.model_fields_set <= _ONLY_A_MAP and self._holds_exit(scene.without("entities", "layers")):
            return True
        owned = (each.components for each in scene.entities if not each.components.model_fields_set <= _ONLY_A_DOOR)
        archetypes = {each.archetype for each in scene.entities}
        return any(map(self._inherits_exit, archetypes)) or any(map(self._holds_exit, owned))

    def _inherits_exit(self, archetype: str | None) -> bool:
        if archetype not in self._of_archetypes:
            self._of_archetypes[archetype] = True  # while it is searched, since it may spawn itself
            self._of_archetypes[archetype] = self._holds_exit(self.catalogue.inherited(archetype))
        return self._of_archetypes[archetype]

    def _holds_exit(self, model: Model) -> bool:
        own_door = model.door if isinstance(model, Components) else None
        if any(
            isinstance(each, TravelAction | WinAction | Door) and each is not own_door for _, each in find_models(model)
        ):
            return True
        named = (each.name for each in find_references(model) if each.mark.kind == "archetype")
        return any(self.catalogue.inherited(name).door or self._inherits_exit(name) for name in named)


class SceneIndex:
    """One version of a scene. A generated scene's `model` is the one from `generate_scene`."""

    def __init__(self, path: str, model: SceneModel, exits: ExitFinder) -> None:
        self.path = path
        self.model = model
        self._catalogue = exits.catalogue
        self._has_other_exits = exits.has_other_exits(model)

    @cached_property
    def whole(self) -> FileIndex:
        return index_scene(self.path, self.model, self._catalogue)

    @cached_property
    def links(self) -> list[Link]:
        """The same as `whole.links`."""
        if self._has_other_exits:
            return self.whole.links
        return [
            Link.of_door(self.model.id, entity.id, door, FileLocation.of_entity(self.path, entity.id))
            for entity in self.model.entities
            if (door := self._catalogue.door(entity))
        ]

    @property
    def wins(self) -> list[FileLocation]:
        """The same as `whole.wins`."""
        return self.whole.wins if self._has_other_exits else []
