"""Making, naming, colouring and collapsing the graph's groups."""

from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QMenu

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.analysis.layout.scene_graph import group_of
from doorsmith_editor.project.document.naming import unique_name
from doorsmith_editor.project.edits.notes_edits import GROUP_COLOURS, set_group, set_group_colour
from doorsmith_editor.ui.graph.diagram import NodeGroup
from doorsmith_editor.ui.graph.diagram_view import DiagramView
from doorsmith_editor.ui.style import theme


class GroupCommands:
    """The commands for groups of nodes."""

    def __init__(self, view: DiagramView) -> None:
        self._view = view
        self._session = view.session

    def of_selection(self) -> set[str]:
        return set(filter(None, map(group_of, self._view.selected_scenes())))

    def group_selection(self) -> None:
        """Ask for a name, and group the selected scenes. An existing name adds them to that group."""
        view = self._view
        scenes = self._view.selected_scenes()
        name = next(iter(sorted(self.of_selection())), None) if not all(map(group_of, scenes)) else None
        corner = min((view.diagram.boxes[scene].topLeft() for scene in scenes), key=lambda at: (at.y(), at.x()))
        accept = partial(self._set_group, scenes, "Group scenes", None)
        view.ask_name(corner - QPointF(0, 40), "Group name", name or unique_name("Group", view.diagram.groups), accept)

    def ungroup_selection(self) -> None:
        set_group(self._session.document, self._view.selected_scenes(), None, "Ungroup")

    def toggle(self, names: set[str]) -> None:
        collapsed = self._view.collapsed_groups
        self._view.collapsed_groups = collapsed - names if names <= collapsed else collapsed | names
        self._view.rebuild()

    def rename(self, group: NodeGroup) -> None:
        accept = partial(self._set_group, group.scenes, "Rename group", group.colour)
        self._view.ask_name(group.box.topLeft(), "Group name", group.name, accept)

    def click(self, group: NodeGroup, point: QPointF) -> None:
        if group.toggle.contains(point):
            self.toggle({group.name})
        elif group.swatch.contains(point):
            menu = QMenu(self._view)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for title, colour in GROUP_COLOURS.items():
                action = menu.addAction(theme.icon("circle", colour), title)
                action.triggered.connect(partial(self._set_colour, group.name, colour))
            menu.popup(self._view.mapToGlobal(self._view.to_widget(group.swatch.bottomLeft()).toPoint()))

    def _set_colour(self, name: str, colour: str, *_: object) -> None:
        set_group_colour(self._session.document, name, colour)

    def _set_group(self, scenes: list[SceneSource], label: str, colour: str | None, name: str) -> None:
        if name not in self._view.diagram.groups:
            self._view.collapsed_groups.discard(name)
        with self._session.attempt():
            set_group(self._session.document, filter(self._session.has, scenes), name, label, colour)
