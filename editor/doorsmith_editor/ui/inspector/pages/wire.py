"""The inspector's page for a wire of the graph."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QPushButton

from doorsmith.model.components.door import Door
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.edits.entity_edits import set_component_fields
from doorsmith_editor.project.links.door_edits import EntityAt
from doorsmith_editor.ui.forms.fields.basic import ChoiceEditor, Option
from doorsmith_editor.ui.forms.form import Form
from doorsmith_editor.ui.forms.form_row import Binding
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.graph.wire_commands import WireCommands, go_to_link, selected_wire
from doorsmith_editor.ui.inspector.pages.page import InspectorPage
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import label, named, small_button

_DOOR_FIELDS = ("on", "needs", "consumes", "when", "locked_text")
_BOTH_WAYS = -1
_REVERSED = -2
"""With `_BOTH_WAYS`, the choices of direction that are no door's index."""
_DIRECTION_TIP = "The door at the far end of a one-way wire stays, for the player to come out of, but does not open."


class WirePage(InspectorPage):
    """Shows a wire's direction and lock, and then each of its doors."""

    def __init__(self, session: Session, commands: WireCommands) -> None:
        super().__init__(session, commands.wire.kind)
        self._commands = commands
        self._key = _structure_of(commands)

    @property
    def title(self) -> str:
        return self._commands.wire.title

    def structure_key(self) -> object:
        """The wire is looked up again here, since the inspector asks for this after every edit."""
        commands = selected_wire(self.session)
        if commands and _structure_of(commands) == self._key:
            self._commands = commands
        return commands and _structure_of(commands)

    def fill(self, form: Form) -> None:
        commands = self._commands
        if not commands.settings:
            self._fill_without_doors(form)
            return
        if commands.can_change_direction:
            direction = Binding(lambda: _BOTH_WAYS if commands.wire.two_way else 0, self._set_direction)
            form.add_row("direction", "Direction", ChoiceEditor(self._directions), direction, _DIRECTION_TIP)
        elif commands.wire.edge.link.edge:
            form.add_wide(
                label("These are where two scenes touch. Move those in the world view to part them.", "dim", True)
            )
        if commands.wire.two_way:
            form.add_section("Lock on both sides", "One key opens both doors.")
            for field, write in (("needs", self._lock), ("consumes", self._set_consumes)):
                binding = Binding(partial(self._shared, field), write)
                form.add_field(Door, field, binding, FieldScope(self.session), key=f"wire.{field}")
        for index, door in enumerate(commands.doors):
            self._add_door(form, index, door)
        if commands.can_be_removed:
            self._add_button(form, "Delete the wire", "trash-can-outline", lambda: self._commands.delete(form.window()))

    def _fill_without_doors(self, form: Form) -> None:
        wire = self._commands.wire
        if wire.edge.link.is_door:
            note = "A door here is generated, spawned or part of another entity. Change it where it is defined."
        else:
            note = "A rule takes the player there. Drag the arrowhead to make it lead elsewhere."
        form.add_wide(label(f"{wire.describe(self.session.project.game.model)}\n{note}", "dim", True))
        for edge in wire.edges:
            text = f"Go to {edge.origin.model.title}" if edge.link.is_door else "Edit its rule"
            self._add_button(form, text, "pencil-outline", partial(go_to_link, self.session, edge))

    def _add_door(self, form: Form, index: int, door: EntityAt) -> None:
        go = partial(self.session.open_scene, *door)
        button = named(small_button("open-in-app", "Show this door in its scene", go), f"show door {index}")
        form.add_section(f"Door in {door.scene.model.title}", "", button)
        scope = FieldScope(self.session, door.scene, has_self=True).within(lambda: self._commands.settings[index])
        for field in _DOOR_FIELDS:
            binding = Binding(partial(self._read, index, field), partial(self._write, door, field))
            form.add_field(Door, field, binding, scope, key=f"door {index}.{field}")

    def _add_button(self, form: Form, text: str, icon: str, run: Callable[[], object]) -> None:
        button = named(QPushButton(theme.icon(icon), text.replace("&", "&&")), text)
        button.clicked.connect(partial(form.attempt, lambda _: run(), None))
        form.add_wide(button)

    def _directions(self) -> list[Option]:
        wire = self._commands.wire
        options: list[Option] = [("Both ways", _BOTH_WAYS)]
        options += [(edge.title, index) for index, edge in enumerate(wire.edges)]
        if wire.head and not wire.two_way:
            options.append((f"{wire.head.scene.model.title} → {wire.tail.scene.model.title}", _REVERSED))
        return options

    def _set_direction(self, choice: int) -> None:
        commands = self._commands
        if choice == _BOTH_WAYS:
            commands.make_two_way()
        elif choice == _REVERSED:
            commands.reverse()
        else:
            commands.make_one_way(commands.doors[choice])

    def _shared(self, field: str) -> Any:
        """The value that both doors have, or else the default."""
        values = {getattr(door, field) for door in self._commands.settings}
        return values.pop() if len(values) == 1 else Door.model_fields[field].default

    def _lock(self, item: str | None) -> None:
        self._commands.lock(item)

    def _set_consumes(self, consumes: bool) -> None:
        if (item := self._shared("needs")) is None:
            raise EditError("First pick the item that both doors need.")
        self._commands.lock(item, consumes)

    def _read(self, index: int, field: str) -> Any:
        doors = self._commands.settings
        return getattr(doors[index] if doors else Door(), field)

    def _write(self, door: EntityAt, field: str, value: object) -> None:
        fields = {field: value} | ({"lock": None, "consumes": False} if (field, value) == ("needs", None) else {})
        set_component_fields(self.document, *door, "door", fields, f"Set door.{field}")


def _structure_of(commands: WireCommands) -> object:
    wire = commands.wire
    return [edge.key for edge in wire.edges], wire.title, bool(commands.settings)
