"""The workspace of one open project."""

from collections.abc import Callable, Collection
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QByteArray, QPoint, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from doorsmith.core.problems import InputError
from doorsmith.model.game.ability_actions import with_ability_actions
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.naming import unique_name
from doorsmith_editor.project.edits import scene_edits
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.panels.console import ConsolePanel
from doorsmith_editor.ui.panels.history import HistoryPanel
from doorsmith_editor.ui.panels.scenes import ScenesPanel
from doorsmith_editor.ui.play.controller import PlayController
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import label, small_button, tooltip
from doorsmith_editor.ui.widgets.elided_label import ElidedLabel
from doorsmith_editor.ui.widgets.toast import Toast
from doorsmith_editor.ui.workspace.compact_layout import CompactLayout
from doorsmith_editor.ui.workspace.deferred import Deferred
from doorsmith_editor.ui.workspace.dock import PageKind, PanelSlot
from doorsmith_editor.ui.workspace.docks import Docks
from doorsmith_editor.ui.workspace.panels import StandardPanels
from doorsmith_editor.ui.workspace.tab_bars import ReportTabs
from doorsmith_editor.ui.workspace.tabs import Tabs

if TYPE_CHECKING:
    from doorsmith_editor.ui.inspector.inspector import Inspector
    from doorsmith_editor.ui.panels.archetypes import ArchetypesPanel
    from doorsmith_editor.ui.panels.entities import EntitiesPanel
    from doorsmith_editor.ui.panels.layers import LayersPanel
    from doorsmith_editor.ui.panels.problems import ProblemsPanel
    from doorsmith_editor.ui.panels.tiles import TilesPanel

T = TypeVar("T")


class Workspace(QMainWindow):
    """Creates the session, the tabs and the standard panels, and connects them. Actions are run on this."""

    project_requested = Signal(object)
    """Asks the window to open the project in a folder, in place of this one."""

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)  # now, since a later change of parent restyles all that it holds
        self.setWindowFlags(Qt.WindowType.Widget)
        self.session = session = Session(document, self)
        self.toolbox = toolbox = Toolbox(self)
        self.play = PlayController(session)
        self.tabs = Tabs(session, toolbox, self.play)
        self.toast = Toast(self.tabs, self.tabs.stack)
        self.panels = panels = StandardPanels(session, toolbox, self.tabs)
        self.scenes = ScenesPanel(session, self.tabs.graph.scene_selection)
        self.console = ConsolePanel(session)
        self.history = HistoryPanel(session)
        self._parts: dict[object, Deferred[Any]] = {}
        self.setMenuWidget(self.tabs.header)
        self.setCentralWidget(self.tabs)
        self.docks = Docks(self)
        self._add_docks()
        self._add_status_bar()
        self._compact_layout = CompactLayout(self, self.tabs, self.docks)
        self._saved_dock_state = QByteArray()
        session.notified.connect(self.toast.show_message)
        session.problems_changed.connect(self._count_problems)
        session.verdict_changed.connect(self._count_problems)
        self.play.started.connect(self.toast.hide)  # the game puts its own notices in the same place
        self.tabs.bar.chosen.connect(self.toast.hide)
        self.play.blocked.connect(self.show_problems)
        session.logic_requested.connect(self.tabs.show_logic)
        self.play.faulted.connect(self._show_fault)
        self.tabs.switched.connect(self._follow_tab)
        self.tabs.status_changed.connect(self._show_status)
        panels.inspector.when_made(lambda panel: panel.logic_requested.connect(self.show_logic))
        panels.layers.when_made(lambda panel: panel.list.itemClicked.connect(self._show_layer))
        panels.tiles.when_made(lambda panel: panel.tileset_added.connect(partial(self.docks.bring_forward, "Tiles")))
        panels.archetypes.when_made(lambda panel: panel.palette_list.dragged.connect(self._drag_archetype))
        self._show_status()

    @property
    def inspector(self) -> "Inspector":
        return self.panels.inspector.get()

    @property
    def tiles(self) -> "TilesPanel":
        return self.panels.tiles.get()

    @property
    def archetypes(self) -> "ArchetypesPanel":
        return self.panels.archetypes.get()

    @property
    def layers(self) -> "LayersPanel":
        return self.panels.layers.get()

    @property
    def entities(self) -> "EntitiesPanel":
        return self.panels.entities.get()

    @property
    def problems(self) -> "ProblemsPanel":
        return self.panels.problems.get()

    def shut_down(self) -> None:
        self.play.shut_down()
        self.session.close()

    def part(self, make: Callable[["Workspace"], T]) -> Deferred[T]:
        """The one thing that `make` makes for this workspace, such as a feature's panel."""
        return self._parts.setdefault(make, Deferred(partial(make, self)))

    def add_panel(self, title: str, panel: Deferred[QWidget], dock: str, beside: Collection[PageKind] = ()) -> None:
        """Add a panel, of a unique title, to a dock named in `docks.DEFAULT_AREAS`.

        It shows `beside` those kinds of tab, or beside all if none is given.
        """
        self.docks.add(title, PanelSlot(panel, beside), dock)

    def restore_docks(self, state: QByteArray) -> None:
        """Restore a `saveState` result, once the window has its size."""
        self._saved_dock_state = state

    def follow_theme(self) -> None:
        """Make the views that cache colours or pictures rebuild them."""
        self.session.art_changed.emit()
        self.session.edit_finished.emit()
        self.session.problems_changed.emit()

    def show_problems(self) -> None:
        self.docks.show("Problems")

    def add_scene(self) -> None:
        from doorsmith_editor.ui.world.world_view import WorldView

        if isinstance(world := self.tabs.current, WorldView):
            name = unique_name("New scene", (scene.model.title for scene in self.session.project.scenes.values()))
            world.scene_selection.set([scene_edits.add_scene(self.session.document, name)])
            world.fit()
            self.toast.show_message(f"{name} waits below the world. Drag it into place, and name it in the inspector.")
        else:
            self.tabs.show_graph().add_scene()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.restoreState(self._saved_dock_state)
            self._saved_dock_state = QByteArray()
            self._compact_layout.follow_size()
            self.docks.refresh()
            self.docks.sizes.apply()

    def _add_docks(self) -> None:
        panels = self.panels
        scenes = PanelSlot(Deferred(lambda: self.scenes), ("overview", "canvas"))
        self.docks.add("Scenes", scenes, "scenes", small_button("plus", "Add a scene", self.add_scene))
        self.add_panel("Tiles", panels.tiles, "palettes", ["canvas"])
        self.add_panel("Archetypes", panels.archetypes, "palettes", ["canvas", "archetype"])
        self.docks.add("Inspector", PanelSlot(panels.inspector, (), after_paint=True), "inspector")
        self.add_panel("History", Deferred(lambda: self.history), "inspector")
        self.add_panel("Layers", panels.layers, "structure", ["canvas"])
        self.add_panel("Entities", panels.entities, "structure", ["canvas"])
        self.add_panel("Problems", panels.problems, "reports")
        self.add_panel("Console", Deferred(lambda: self.console), "reports")
        for title in ("Scenes", "History", "Console"):  # these exist already, and need their parents
            self.docks.panel(title)

    def _add_status_bar(self) -> None:
        self.hint = ElidedLabel()
        self._position = label("", "dim")
        self._position.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        # Fixed, or the window would be laid out again each time the pointer enters another cell.
        self._position.setFixedSize(self._position.fontMetrics().size(0, "0000, 0000     000%"))
        self._position.setAutoFillBackground(True)  # or all that lies behind it would be painted each time too
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setContentsMargins(8, 0, 4, 0)
        self.statusBar().addWidget(self.hint, 1)
        self.statusBar().addPermanentWidget(self._position)
        self.statusBar().addPermanentWidget(ReportTabs(self.docks))

    def _show_status(self) -> None:
        view = self.tabs.viewport
        canvas = self.tabs.canvas
        page = self.tabs.current
        hint = self._play_hint() if page is self.play.game else getattr(page, "hint", "")
        if hint != self.hint.text():
            self.hint.setText(hint)
            self.hint.setToolTip(tooltip(hint))  # a narrow window cuts it off
        cell = (
            "{}, {}     ".format(*canvas.canvas_scene.cell(canvas.pointer.point)) if canvas and canvas.pointer else ""
        )
        self._position.setText(f"{cell}{view.zoom:.0%}" if view else "")
        self._position.setVisible(view is not None)

    def show_logic(self, section: str = "") -> None:
        selection = self.session.selection
        self.tabs.show_logic(selection.source, next(iter(selection.names), None), section)

    def _follow_tab(self) -> None:
        self.panels.follow_tab()
        if not self.tabs.canvas and self.toolbox.state.paint == "zones":
            self.toolbox.set(paint="tiles")  # or the inspector would go on showing only the zone

    def _show_layer(self) -> None:
        self.inspector.show_layer()

    def _show_fault(self, error: InputError) -> None:
        self.docks.show("Console")
        self.console.show_fault(error)

    def _count_problems(self) -> None:
        count = len(self.session.all_problems())
        self.docks.set_caption("Problems", f"Problems ({count})" if count else "Problems")

    def _drag_archetype(self, archetype: str, point: QPoint, dropped: bool) -> None:
        if canvas := self.tabs.canvas:
            canvas.drag_archetype(archetype, point, dropped)
        elif dropped and self.tabs.rect().contains(self.tabs.mapFromGlobal(point)):
            self.session.notify("Open a scene first: double-click it in the graph.")

    def _play_hint(self) -> str:
        game = with_ability_actions(self.session.project.game.model, self.session.art_cache.catalogue.resolved)
        keys = game.keys
        walks = [" ".join(each) for each in zip(keys.up, keys.left, keys.down, keys.right, strict=False)]
        walks = ["arrow keys" if each == "Up Left Down Right" else each for each in walks]
        use = [key for key in keys.use if key != "Enter" or "Return" not in keys.use]  # list the two as one key
        uses = {"Walk": walks, "Use": use, "Jump": keys.jump, "Attack": keys.attack, "Menu": keys.menu}
        uses |= {each.title: each.keys for each in game.input_actions().values() if each.name in game.actions}
        for action in self.window().actions():
            if action.objectName() in ("pause", "stop"):
                uses[action.text()] = [key.toString() for key in action.shortcuts()]
        return "    ".join(f"{verb}: {', '.join(names)}" for verb, names in uses.items() if names)
