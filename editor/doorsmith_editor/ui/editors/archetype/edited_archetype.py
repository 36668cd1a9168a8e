"""The archetype that the Archetype tab is editing."""

from collections.abc import Hashable

from doorsmith.model.components.entity import Archetype, Components
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.project.sources import Source
from doorsmith_editor.project.document.overrides import with_field
from doorsmith_editor.ui.state.component_owner import archetype_owner
from doorsmith_editor.ui.state.session import Session


class EditedArchetype:
    """Reads and writes one archetype's components, for the preview, the clips and the forms."""

    def __init__(self, session: Session, source: Source[Archetype]) -> None:
        self.session = session
        self.source = source
        self.owner = archetype_owner(session, source)

    @property
    def exists(self) -> bool:
        return self.session.has(self.source)

    @property
    def sprite(self) -> Sprite:
        return self.owner.resolved().sprite or Sprite()

    def store(self, own: Components, label: str, merge: Hashable = None) -> None:
        with self.session.attempt():
            self.owner.store(own, label, merge)

    def set_sprite(self, label: str, merge: Hashable = None, **fields: object) -> None:
        with self.session.attempt():
            own = self.owner.own()
            stored = Sprite.model_validate(fields).stored()
            for field, value in stored.items():
                own = with_field(own, "sprite", field, value)
            self.store(own, label, merge)
