"""Reading and storing the components of an entity or an archetype."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from doorsmith.model.components import COMPONENTS, Archetype, Components, Placement
from doorsmith.model.sources import SceneSource, Source
from doorsmith_editor.project.entity_edits import set_entities
from doorsmith_editor.ui.session import Session


@dataclass
class Owner:
    """An entity or an archetype."""

    own: Callable[[], Components]
    inherited: Callable[[], Components]
    store: Callable[[Components, str, Hashable], object]
    """Takes the new components, the undo label and a merge key."""

    def resolved(self) -> Components:
        return self.own().over(self.inherited())

    def outline(self) -> object:
        """Differs whenever the form needs other rows."""
        parts = self.resolved()
        props = [(name, type(value)) for name, value in (parts.props or {}).items()]
        return (
            [getattr(parts, name) is None for name in COMPONENTS],
            props,
            [each.class_ for each in parts.scripts or ()],
        )


def entity_owner(session: Session, scene: SceneSource, first: Placement) -> Owner:
    def entity() -> Placement:
        return scene.entity(first.id) or first

    def store(own: Components, label: str, merge: Hashable) -> None:
        changed = entity().changed(components=own) if own.model_fields_set else entity().without("components")
        set_entities(session.document, scene, [changed], label, merge)

    return Owner(lambda: entity().components, lambda: session.studio.catalogue.inherited(entity().archetype), store)


def archetype_owner(session: Session, source: Source[Archetype]) -> Owner:
    return Owner(
        lambda: source.model.components,
        lambda: session.studio.catalogue.inherited(source.model.extends),
        lambda own, label, merge: session.document.set_model(
            source, source.model.changed(components=own), label, merge
        ),
    )
