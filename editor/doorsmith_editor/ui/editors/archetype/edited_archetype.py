"""The archetype that the Archetype tab is editing, or the entity whose own clips are being edited."""

from collections.abc import Hashable

from doorsmith.model.components.entity import Archetype, Components
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.project.sources import Source
from doorsmith_editor.project.document.overrides import with_field
from doorsmith_editor.project.edits.archetype_edits import image_fields
from doorsmith_editor.project.refactor.clip_rename import rename_clip, with_clip_renamed
from doorsmith_editor.project.refactor.rewriter import rename_local
from doorsmith_editor.ui.state.component_owner import ComponentOwner, archetype_owner
from doorsmith_editor.ui.state.session import Session


class EditedSprite:
    """Reads and writes the sprite of an entity or an archetype."""

    def __init__(self, session: Session, owner: ComponentOwner) -> None:
        self.session = session
        self.owner = owner

    @property
    def sprite(self) -> Sprite:
        """As the project's files have it, without an Aseprite file's tags."""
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

    def set_image(self, path: str | None) -> None:
        self.set_sprite("Set the image", None, **image_fields(self.session.project.files, self.sprite, path))

    def rename_clip(self, old: str, new: str) -> None:
        """Raises `EditError`."""
        own, names = with_clip_renamed(self.owner.own(), self.owner.resolved(), old, new)
        for before, after in names.items():
            own = rename_local(own, "clip", before, after)
        self.owner.store(own, f"Rename {old}", None)


class EditedArchetype(EditedSprite):
    """Reads and writes one archetype's components, for the preview, the clips and the forms."""

    def __init__(self, session: Session, source: Source[Archetype]) -> None:
        super().__init__(session, archetype_owner(session, source))
        self.source = source

    @property
    def exists(self) -> bool:
        return self.session.has(self.source)

    def rename_clip(self, old: str, new: str) -> None:
        rename_clip(self.session.document, self.source, old, new)
