"""The inspector's pages for a place, an entity, and several entities."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Self

from doorsmith.model.components.entity import Placement
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.project.document.titles import Titles
from doorsmith_editor.project.edits import entity_edits
from doorsmith_editor.project.refactor import rename
from doorsmith_editor.project.refactor.following import name_entity
from doorsmith_editor.shuffle.places import holder_in, marked
from doorsmith_editor.ui.forms.fields.basic import SwitchEditor, TextEditor
from doorsmith_editor.ui.forms.form import Form
from doorsmith_editor.ui.forms.form_row import Binding
from doorsmith_editor.ui.forms.model_editor import with_value
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.inspector.pages.page import InspectorPage
from doorsmith_editor.ui.inspector.sections.components import ComponentSections
from doorsmith_editor.ui.state.component_owner import ComponentOwner, MultiEntityOwner, entity_owner
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import label


class _NamedPage(InspectorPage):
    """The base of the pages for an entity and a place, which both have a name and a position."""

    def __init__(self, session: Session, kind: str, scene: SceneSource, name: str) -> None:
        super().__init__(session, kind)
        self.scene = scene
        self.name = name

    @property
    def title(self) -> str:
        return Titles(self.session.project).of(self.scene, self.name)

    def reuse_key(self) -> object:
        return self.kind

    def rebind(self, other: Self) -> None:
        self.scene, self.name = other.scene, other.name

    def add_name_and_position(self, form: Form) -> None:
        tip = "What refers to it follows a new name, and so does the id by which scripts and tours know it."
        form.add_row("id", "Name", TextEditor(), Binding(lambda: self.title, self._rename), tip)
        position = Binding(
            self._position,
            lambda point: entity_edits.move(
                self.document, self.scene, {self.name: point}, merge=(self.scene, self.name)
            ),
        )
        form.add_field(Placement, "pos", position)

    def _position(self) -> entity_edits.Point | None:
        entity = self.scene.entity(self.name)
        return self.scene.model.places.get(self.name, entity.pos if entity else None)

    def _rename(self, name: str) -> None:
        with self.document.history.step("Rename"):
            rename.rename_target(self.document, self.scene, self.name, name)
            self.session.select(self.scene, [name])


class PlacePage(_NamedPage):
    """The page for a named place."""

    def fill(self, form: Form) -> None:
        self.add_name_and_position(form)
        binding = Binding(lambda: self.scene.model.spawn == self.name, self._set_spawn)
        form.add_row("is spawn", "Spawn", SwitchEditor(), binding, "Whether the player appears here by default.")

    def _set_spawn(self, on: bool) -> None:
        model = self.scene.model
        self.document.set_model(
            self.scene, model.changed(spawn=self.name) if on else model.without("spawn"), "Set spawn"
        )


class EntityPage(_NamedPage):
    """The page for one entity and its components."""

    def __init__(self, session: Session, scene: SceneSource, entity: Placement) -> None:
        super().__init__(session, "Entity", scene, entity.id)
        self.last_seen = entity
        self._owner = entity_owner(session, scene, self._entity)

    def structure_key(self) -> object:
        can_be_shuffled = holder_in(self._owner.resolved()) is not None
        return self._owner.structure_key(), self._entity().archetype is None, can_be_shuffled

    def rebind(self, other: Self) -> None:
        super().rebind(other)
        self.last_seen = other.last_seen
        self._owner.scene = other.scene

    def fill(self, form: Form) -> None:
        self.add_name_and_position(form)
        self.add_fields(form, self._entity, self._store, "archetype facing active")
        self.add_fields(form, self._entity, self._store, "anchor", lambda: self.scene)
        _add_shuffle_mark(self.session, form, self._owner, lambda: [self._entity()])
        ComponentSections(self.session, form, self._owner).add_all()

    def _rename(self, name: str) -> None:
        with self.document.history.step(f"Rename {self.title}"):
            new, notice = name_entity(self.document, self.scene, self.name, name)
            self.session.select(self.scene, [new])
        if notice:
            self.session.notify(notice)

    def _entity(self) -> Placement:
        return self.scene.entity(self.name) or self.last_seen

    def _store(self, entity: Placement, label: str, merge: Hashable) -> None:
        entity_edits.set_entities(self.document, self.scene, [entity], label, merge and (merge, self.scene, entity.id))


class MultiSelectionPage(InspectorPage):
    """The page for several entities: the fields and components that they all have."""

    def __init__(self, session: Session, scene: SceneSource) -> None:
        super().__init__(session, "Selection")
        self._scene = scene
        self._owner = MultiEntityOwner(session, scene, session.selection.names)

    @property
    def title(self) -> str:
        return f"{len(self.session.selection.names)} things"

    def structure_key(self) -> object:
        return self._owner.structure_key() if self._owner.entities() else None

    def fill(self, form: Form) -> None:
        if not self._owner.entities():
            form.add_wide(label("Drag them, nudge them with the arrow keys, or press Delete.", "dim", True))
            return
        form.add_wide(label("This is what they share. A change reaches them all.", "dim", True))
        for name in ("archetype", "facing", "active"):
            binding = Binding(lambda: None, partial(self._write, name), each=partial(self._each, name))
            form.add_field(Placement, name, binding, FieldScope(self.session, self._scene))
        _add_shuffle_mark(self.session, form, self._owner, self._owner.entities, are_several=True)
        ComponentSections(self.session, form, self._owner).add_all()

    def _each(self, name: str) -> list[object]:
        return [getattr(entity, name) for entity in self._owner.entities()]

    def _write(self, name: str, value: object) -> None:
        entities = [with_value(entity, name, value) for entity in self._owner.entities()]
        entity_edits.set_entities(self.document, self._scene, entities, f"Set {name}")


def _add_shuffle_mark(
    session: Session,
    form: Form,
    owner: ComponentOwner,
    entities: Callable[[], Sequence[Placement]],
    are_several: bool = False,
) -> None:
    """Only for pickups and chests."""

    def marks() -> list[object]:
        return [entity.is_shuffled for entity in entities()]

    def mark(on: bool) -> None:
        if scene := owner.scene:
            changed = [marked(each, on) for each in entities()]
            entity_edits.set_entities(session.document, scene, changed, "Set shuffle")

    if all(holder_in(session.art_cache.catalogue.components(entity)) for entity in entities()):
        binding = Binding(lambda: all(marks()), mark, each=marks if are_several else None)
        tip = "Whether Tools › Shuffle may move its item to another marked place, and put another here."
        form.add_row("shuffle", "Shuffle", SwitchEditor(), binding, tip)
