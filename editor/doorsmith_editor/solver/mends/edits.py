"""The kinds of edit. Each can be tried on compiled scenes, and made in the open project."""

from collections.abc import Mapping
from typing import NamedTuple

from doorsmith.model.components.entity import Placement
from doorsmith.model.scene.scene import SceneModel
from doorsmith.physics.box import Point
from doorsmith_editor.project.clipboard.duplicate import paste_entities
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.overrides import with_field
from doorsmith_editor.project.edits import entity_edits

Scenes = Mapping[str, SceneModel]


class SetFields(NamedTuple):
    scene: str
    entity: str
    component: str
    fields: Mapping[str, object]

    def changed(self, scenes: Scenes) -> Scenes:
        model = scenes[self.scene]
        entities = [self._set(each) if each.id == self.entity else each for each in model.entities]
        return {self.scene: model.changed(entities=entities)}

    def _set(self, entity: Placement) -> Placement:
        components = entity.components
        for name, value in self.fields.items():
            components = with_field(components, self.component, name, value)
        return entity.changed(components=components)


class AddEntity(NamedTuple):
    scene: str
    placement: Placement

    def changed(self, scenes: Scenes) -> Scenes:
        return {self.scene: scenes[self.scene].changed(entities=[*scenes[self.scene].entities, self.placement])}


class MoveEntity(NamedTuple):
    scene: str
    entity: str
    to: str
    point: Point

    def moved(self, model: SceneModel) -> Placement:
        return next(each for each in model.entities if each.id == self.entity).without("anchor").changed(pos=self.point)

    def changed(self, scenes: Scenes) -> Scenes:
        model = scenes[self.scene]
        left = {self.scene: model.changed(entities=[each for each in model.entities if each.id != self.entity])}
        return {**left, **AddEntity(self.to, self.moved(model)).changed({**scenes, **left})}


class ResetScene(NamedTuple):
    scene: str

    def changed(self, scenes: Scenes) -> Scenes:
        return {self.scene: scenes[self.scene].changed(revisit="reset")}


Edit = SetFields | AddEntity | MoveEntity | ResetScene


class Mend(NamedTuple):
    trap: int
    """Its index among the verdict's traps."""
    text: str
    """The edit, as a command with no full stop."""
    edit: Edit
    outcome: str = ""
    """What the solver says of the game with it."""

    @property
    def place(self) -> tuple[str, str | None]:
        """The scene and the entity that it changes."""
        return self.edit.scene, self.edit.entity if isinstance(self.edit, SetFields | MoveEntity) else None

    @property
    def result(self) -> tuple[str, str | None]:
        """Where the change can be seen once it is made."""
        if isinstance(self.edit, AddEntity):
            return self.edit.scene, self.edit.placement.id
        return (self.edit.to, self.edit.entity) if isinstance(self.edit, MoveEntity) else self.place


def take_mend(document: Document, mend: Mend) -> None:
    """As one undo step. Raises `EditError` if the project is no longer as it was solved."""
    sources = document.project.scenes_by_id()
    edit = mend.edit
    source = sources.get(edit.scene)
    if source is None or (isinstance(edit, SetFields | MoveEntity) and source.entity(edit.entity) is None):
        raise EditError("The game has changed since this mend was found.")
    with document.history.step(mend.text):
        if isinstance(edit, MoveEntity):  # as cut and paste, so that saved games follow it
            moved = edit.moved(source.model)
            entity_edits.delete(document, source, {edit.entity})
            paste_entities(document, sources[edit.to], [moved], {}, edit.scene)
        else:
            document.set_model(source, edit.changed({edit.scene: source.model})[edit.scene], mend.text)
