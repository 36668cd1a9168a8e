"""The tick box that gives a pair of doors one lock."""

from functools import partial

from doorsmith.model.components.entity import Placement
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.document.naming import slug, unique_name
from doorsmith_editor.project.document.overrides import with_field
from doorsmith_editor.project.edits.entity_edits import set_component_fields
from doorsmith_editor.ui.forms.fields.basic import SwitchEditor
from doorsmith_editor.ui.forms.form import Form
from doorsmith_editor.ui.forms.form_row import Binding
from doorsmith_editor.ui.forms.names.project_names import ProjectNames
from doorsmith_editor.ui.state.component_owner import ComponentOwner
from doorsmith_editor.ui.state.session import Session

_LOCK_FIELDS = ("needs", "consumes", "lock")
_TIP = "Lock the door that this one arrives at in the same way, so that one key opens both."


def add_both_sides(session: Session, form: Form, owner: ComponentOwner) -> None:
    """Add the row that copies a door's lock to the door that it arrives at."""
    binding = Binding(partial(_locks_match, session, owner), partial(_match_locks, session, owner))
    form.add_row("door.both sides", "Both sides", SwitchEditor(), binding, _TIP)


def _other_side(session: Session, owner: ComponentOwner) -> tuple[SceneSource, Placement] | None:
    door = owner.resolved().door
    scene = session.project_index.by_id.get(door.to or "") if door else None
    entity = scene.entity(door.at) if scene and door and door.at else None
    back = session.art_cache.catalogue.components(entity).door if entity else None
    return (scene, entity) if scene and entity and back and owner.scene and back.to == owner.scene.model.id else None


def _locks_match(session: Session, owner: ComponentOwner) -> bool:
    door = owner.resolved().door
    other = _other_side(session, owner)
    if not (door and door.needs and other):
        return False
    back = session.art_cache.catalogue.components(other[1]).door
    return all(getattr(door, field) == getattr(back, field) for field in _LOCK_FIELDS) and bool(
        door.lock or not door.consumes
    )


def _match_locks(session: Session, owner: ComponentOwner, matching: bool) -> None:
    door = owner.resolved().door
    label = "Lock both sides" if matching else "Unlock the other side"
    if not (door and door.needs):
        raise EditError("First pick the item that this door needs.")
    if not (other := _other_side(session, owner)):
        raise EditError("This door does not arrive at a door that leads back.")
    with session.document.history.step(label):
        if matching and not door.lock:
            name = unique_name(f"{slug(other[0].model.title)[:180]}_door", ProjectNames.of(session).used("lock"), "_")
            owner.store(with_field(owner.own(), "door", "lock", name), label, None)
            door = door.changed(lock=name)
        scene, entity = other
        values = {field: getattr(door if matching else type(door)(), field) for field in _LOCK_FIELDS}
        set_component_fields(session.document, scene, entity.id, "door", values, label)
