"""What can be done to a wire, from its menu, the inspector, the keyboard or a drop."""

from PySide6.QtWidgets import QWidget

from doorsmith.model.components.door import Door
from doorsmith.model.schema.base import Facing
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.links import door_edits
from doorsmith_editor.project.links.door_edits import EntityAt
from doorsmith_editor.project.refactor.rewriter import Symbol
from doorsmith_editor.ui.dialogs.confirm_delete import may_delete
from doorsmith_editor.ui.graph.wires import GraphEdge, Wire, edges_of, wires_of
from doorsmith_editor.ui.state.navigation import go_to
from doorsmith_editor.ui.state.session import Session, WireSelection
from doorsmith_editor.ui.widgets.use_list import all_uses


def select_wire(session: Session, wire: Wire) -> None:
    session.select_wire(WireSelection(frozenset(edge.key for edge in wire.edges), (wire.head or wire.tail).side))


def selected_wire(session: Session) -> "WireCommands | None":
    """None too while an undo has taken the wire away."""
    if (selected := session.selection.wire) is None:
        return None
    index = session.project_index
    scenes = {scene for scene, _ in selected.links}
    scenes |= {edge.target for edge in edges_of(index, scenes) if edge.target and edge.key in selected.links}
    wires = wires_of(list(edges_of(index, scenes)))
    wire = next((each for each in wires if any(edge.key in selected.links for edge in each.edges)), None)
    return WireCommands(session, wire) if wire else None


def go_to_link(session: Session, edge: GraphEdge) -> None:
    """Open a door's scene at the door, or the rule that holds a travel action."""
    location = edge.link.location
    if edge.link.is_door:
        session.open_scene(edge.origin, location.subject)
    else:
        go_to(session, location.file, location.where, location.subject)


class WireCommands:
    """The edits of the selected wire. Each is one undo step, or raises `EditError`."""

    def __init__(self, session: Session, wire: Wire) -> None:
        self.session = session
        self.wire = wire
        self._document = session.document

    @property
    def doors(self) -> list[EntityAt]:
        if not self.wire.edge.link.is_door:
            raise EditError("This is a travel action, and no door. Double-click it to edit its rule.")
        return [EntityAt(edge.origin, edge.link.entity or "") for edge in self.wire.edges]

    @property
    def settings(self) -> list[Door]:
        """Of its doors. It is empty for a travel action, and if a door is generated, spawned or a child."""
        catalogue = self.session.art_cache.catalogue
        entities = [scene.entity(name) for scene, name in self.doors] if self.wire.edge.link.is_door else []
        found = [door for entity in entities if entity and (door := catalogue.components(entity).door)]
        return found if len(found) == len(entities) else []

    @property
    def can_be_removed(self) -> bool:
        return bool(self.settings) and not self.wire.edge.link.edge

    @property
    def can_change_direction(self) -> bool:
        return self.can_be_removed and self.wire.head is not None

    def lock(self, item: str | None, consumes: bool | None = None) -> None:
        """With no `consumes`, that stays as it is."""
        consumes = any(door.consumes for door in self.settings) if consumes is None else consumes
        door_edits.lock_doors(self._document, self.doors, item, consumes)

    def unlock(self) -> None:
        door_edits.unlock_doors(self._document, self.doors)

    def make_one_way(self, kept: EntityAt) -> None:
        (other,) = (door for door in self.doors if door != kept)
        door_edits.shut_for_good(self._document, other)

    def make_two_way(self) -> None:
        self._select_too(door_edits.open_way_back(self._document, self.doors[0], self._far_side))

    def reverse(self) -> None:
        self._select_too(door_edits.reverse_door(self._document, self.doors[0], self._far_side))

    def delete(self, parent: QWidget) -> None:
        project = self.session.project
        doors = self.doors
        going = door_edits.with_doorways(self._document, doors)
        own = {(scene.path, name) for scene, name in going}
        uses = all_uses(project, *(Symbol("target", name, scene.model.id) for scene, name in going))
        if may_delete(parent, project, "This wire", [use for use in uses if (use.file, use.entity) not in own]):
            door_edits.delete_entities(self._document, going, "Delete the wire")
            self.session.notify(f"Deleted {counted(len(going), 'door')}. Undo brings the wire back.")

    @property
    def _far_side(self) -> Facing:
        return selected.far_side if (selected := self.session.selection.wire) else "west"

    def _select_too(self, door: EntityAt) -> None:
        """The old doors stay in the selection, so that it holds through an undo."""
        if selected := self.session.selection.wire:
            self.session.select_wire(selected._replace(links=selected.links | {door}))
