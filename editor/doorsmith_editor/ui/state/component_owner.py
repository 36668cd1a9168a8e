"""Reading and storing the components of an entity, of many at once, or of an archetype."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from typing import Any

from doorsmith.model.components.entity import COMPONENTS, Archetype, Components, Placement
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith_editor.project.document.overrides import with_components
from doorsmith_editor.project.edits.archetype_edits import apply_to_archetype
from doorsmith_editor.project.edits.entity_edits import set_entities
from doorsmith_editor.ui.state.session import Session

Edit = Callable[[Components, Components], Components]
"""Takes an owner's own and inherited components, and returns its new own components."""


@dataclass
class ComponentOwner:
    """Access to the components of an entity or an archetype, so that one form can edit either."""

    own: Callable[[], Components]
    inherited: Callable[[], Components]
    store: Callable[[Components, str, Hashable], object]
    """Takes the new components, the undo label and a merge key."""
    scene: SceneSource | None = None
    apply: Callable[[str, str | None], object] | None = None
    """Moves a component's field, or all of it, into the archetype."""

    def resolved(self) -> Components:
        return self.own().over(self.inherited())

    def each_own(self) -> list[Components]:
        return [self.own()]

    def each_resolved(self) -> list[Components]:
        return [self.resolved()]

    def edit(self, change: Edit, label: str, merge: Hashable = None) -> None:
        self.store(change(self.own(), self.inherited()), label, merge)

    def shared(self, read: Callable[[Components], Collection[Any]]) -> list[Any]:
        """The members that `read` returns for every entity."""
        first, *others = map(read, self.each_resolved())
        return [member for member in first if all(member in other for other in others)]

    def components(self) -> list[str]:
        return self.shared(lambda components: [name for name in COMPONENTS if getattr(components, name) is not None])

    def structure_key(self) -> object:
        """A value that changes whenever the form needs different rows."""
        return (
            self.components(),
            self.shared(
                lambda components: [
                    (name, type(value))
                    for name, value in (components.props or {}).items()
                    if name not in (components.fields or {})
                ]
            ),
            self.shared(
                lambda components: [
                    (name, each.type, each.of, each.choices, each.note)
                    for name, each in (components.fields or {}).items()
                ]
            ),
            self.shared(lambda components: [each.class_ for each in components.scripts or ()]),
            bool(self.resolved().children),
        )


class MultiEntityOwner(ComponentOwner):
    """Several entities, edited together. `own` and `inherited` return the first one's."""

    def __init__(self, session: Session, scene: SceneSource, names: Collection[str]) -> None:
        self._session = session
        self._scene = scene
        self._names = set(names)
        self._cached_for: tuple[object, object] = (None, None)
        self._entities: list[Placement] = []
        self._own: list[Components] = []
        self._resolved: list[Components] = []
        super().__init__(
            lambda: self.entities()[0].components,
            lambda: session.art_cache.catalogue.inherited(self.entities()[0].archetype),
            lambda own, label, merge: self.edit(lambda *_: own, label, merge),
            scene,
        )

    def entities(self) -> list[Placement]:
        model = self._scene.model
        catalogue = self._session.art_cache.catalogue
        if model is not self._cached_for[0] or catalogue is not self._cached_for[1]:
            self._cached_for = model, catalogue
            # If all were deleted, keep the old list: the form is about to be replaced.
            self._entities = [entity for entity in model.entities if entity.id in self._names] or self._entities
            representatives = {_sharing_key(entity): entity for entity in self._entities}.values()
            self._own = [entity.components for entity in representatives]
            self._resolved = [catalogue.components(entity) for entity in representatives]
        return self._entities

    def each_own(self) -> list[Components]:
        self.entities()
        return self._own

    def each_resolved(self) -> list[Components]:
        self.entities()
        return self._resolved

    def edit(self, change: Edit, label: str, merge: Hashable = None) -> None:
        inherited = self._session.art_cache.catalogue.inherited
        representatives = {_sharing_key(entity): entity for entity in self.entities()}
        owns = {key: change(entity.components, inherited(entity.archetype)) for key, entity in representatives.items()}
        entities = [with_components(entity, owns[_sharing_key(entity)]) for entity in self.entities()]
        set_entities(self._session.document, self._scene, entities, label, merge)


def _sharing_key(entity: Placement) -> Hashable:
    """Equal for entities with the same archetype and overrides, so that thousands are handled as one."""
    return entity.archetype, id(entity.components) if entity.components.model_fields_set else None


def entity_owner(session: Session, scene: SceneSource, entity: Callable[[], Placement]) -> ComponentOwner:
    """`entity` gives the entity as it is now.

    It may later give another, if that too has or lacks an archetype. The owner's `scene` must then be set to its scene.
    """

    def store(own: Components, label: str, merge: Hashable) -> None:
        changed, home = with_components(entity(), own), owner.scene or scene
        set_entities(session.document, home, [changed], label, merge and (merge, home, changed.id))

    def apply(component: str, field: str | None) -> None:
        apply_to_archetype(session.document, owner.scene or scene, entity().id, component, field)

    owner: ComponentOwner = ComponentOwner(
        lambda: entity().components,
        lambda: session.art_cache.catalogue.inherited(entity().archetype),
        store,
        scene,
        apply if entity().archetype else None,
    )
    return owner


def archetype_owner(session: Session, source: Source[Archetype]) -> ComponentOwner:
    return ComponentOwner(
        lambda: source.model.components,
        lambda: session.art_cache.catalogue.inherited(source.model.extends),
        lambda own, label, merge: session.document.set_model(
            source, source.model.changed(components=own), label, merge
        ),
    )
