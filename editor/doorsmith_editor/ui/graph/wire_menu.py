"""The context menu of a wire."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMenu, QWidget

from doorsmith_editor.ui.forms.names.items import item_choices
from doorsmith_editor.ui.graph.wire_commands import WireCommands, go_to_link
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import named


class WireMenu(QMenu):
    """Lists only what can be done to this wire."""

    def __init__(self, commands: WireCommands, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = commands.session
        named(self, "wire menu").setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if commands.settings:
            self._add_locks(commands)
        if commands.can_change_direction:
            self._add_directions(commands)
        for edge in commands.wire.edges:
            text = f"Go to the door in {edge.origin.model.title}" if edge.link.is_door else "Edit its rule"
            self._add(self, text, theme.icon("door-open"), partial(go_to_link, self._session, edge))
        if commands.can_be_removed:
            self.addSeparator()
            self._add(self, "Delete", theme.icon("trash-can-outline"), partial(commands.delete, parent))

    def _add_locks(self, commands: WireCommands) -> None:
        items = self.addMenu(theme.icon("lock-outline"), "Lock with")
        for item in item_choices(self._session):
            self._add(items, item.title, item.icon, partial(commands.lock, item.name))
        if items.isEmpty():
            items.addAction("There are no items yet. Place a key in a scene.").setEnabled(False)
        if any(door.needs or door.when for door in commands.settings):
            self._add(self, "Unlock", theme.icon("lock-open-variant-outline"), commands.unlock)
        self.addSeparator()

    def _add_directions(self, commands: WireCommands) -> None:
        wire = commands.wire
        if wire.two_way:
            for edge, door in zip(wire.edges, commands.doors, strict=True):
                self._add(
                    self, f"One way: {edge.title}", theme.icon("arrow-right"), partial(commands.make_one_way, door)
                )
        else:
            self._add(self, "Make two-way", theme.icon("arrow-left-right"), commands.make_two_way)
            self._add(self, "Reverse", theme.icon("swap-horizontal"), commands.reverse)
        self.addSeparator()

    def _add(self, menu: QMenu, text: str, icon: QIcon, run: Callable[[], object]) -> None:
        menu.addAction(icon, text.replace("&", "&&")).triggered.connect(partial(self._run, run))

    def _run(self, run: Callable[[], object], *_: object) -> None:
        with self._session.attempt():
            run()
