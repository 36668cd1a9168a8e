"""The archetype that the editor's parts share."""

from collections.abc import Hashable

from doorsmith.model.components import Archetype, Components, Sprite
from doorsmith.model.sources import Source
from doorsmith_editor.project.entity_edits import with_field
from doorsmith_editor.ui.inspector.owner import archetype_owner
from doorsmith_editor.ui.session import Session


class Subject:
    def __init__(self, session: Session, source: Source[Archetype]) -> None:
        self.session, self.source, self.owner = session, source, archetype_owner(session, source)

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
            own, stored = self.owner.own(), Sprite.model_validate(fields).stored()
            for field, value in stored.items():
                own = with_field(own, "sprite", field, value)
            self.store(own, label, merge)
