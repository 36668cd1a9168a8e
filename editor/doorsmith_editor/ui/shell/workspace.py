"""The window's contents while a project is open: the tabs in the middle, and the panels around them."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QSizePolicy, QTabWidget, QWidget

from doorsmith.core.problems import InputError
from doorsmith.model.interface import InputMap
from doorsmith_editor.project.document import Document
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.inspector.inspector import Inspector
from doorsmith_editor.ui.logic.sections import SectionsPage
from doorsmith_editor.ui.panels.archetypes import ArchetypesPanel
from doorsmith_editor.ui.panels.console import ConsolePanel
from doorsmith_editor.ui.panels.contents import ContentsPanel
from doorsmith_editor.ui.panels.layers import LayersPanel
from doorsmith_editor.ui.panels.problems import ProblemsPanel
from doorsmith_editor.ui.panels.scenes import ScenesPanel
from doorsmith_editor.ui.panels.tiles import TilesPanel
from doorsmith_editor.ui.play.controller import PlayController
from doorsmith_editor.ui.session import Session
from doorsmith_editor.ui.shell.tabs import Tabs
from doorsmith_editor.ui.shell.toast import Toast
from doorsmith_editor.ui.widgets import label, row, small_button

_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
_BOTTOM = Qt.DockWidgetArea.BottomDockWidgetArea


class Workspace(QMainWindow):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.session = session = Session(document, self)
        self.toolbox = toolbox = Toolbox(self)
        self.play = PlayController(session)
        self.tabs = Tabs(session, toolbox, self.play)
        self.toast = Toast(self.tabs)
        self.scenes, self.inspector = ScenesPanel(session), Inspector(session, toolbox)
        self.tiles, self.archetypes = TilesPanel(session, toolbox), ArchetypesPanel(session, toolbox)
        self.layers, self.contents = LayersPanel(session, toolbox), ContentsPanel(session)
        self.problems, self.console = ProblemsPanel(session), ConsolePanel(session)
        self.setCentralWidget(self.tabs)
        self.docks: list[QDockWidget] = []
        self._add_docks()
        self._add_status_bar()
        self._sized = False
        session.noticed.connect(self.toast.say)
        session.problems_changed.connect(self._count_problems)
        self.play.started.connect(self.toast.hide)  # the game puts its own notices in the same place
        self.play.blocked.connect(self.show_problems)
        self.inspector.logic_wanted.connect(self._show_logic)
        session.logic_wanted.connect(self.tabs.show_logic)
        self.play.faulted.connect(self._show_fault)
        self.tabs.switched.connect(self._follow_tab)
        self.tabs.status_changed.connect(self._show_status)
        self.archetypes.palette_list.carried.connect(self._carry)
        self._show_status()

    def shut_down(self) -> None:
        self.play.stop()
        self.session.close()

    def show_panel(self, panel: QWidget) -> None:
        for dock in self.docks:
            if dock.isAncestorOf(panel):
                dock.show()
                if isinstance(group := dock.widget(), QTabWidget):
                    group.setCurrentWidget(panel)

    def add_panel(self, title: str, panel: QWidget, beside: QWidget) -> None:
        """As one more tab in the dock of a panel that has tabs."""
        for dock in self.docks:
            if dock.isAncestorOf(beside) and isinstance(group := dock.widget(), QTabWidget):
                group.addTab(panel, title)

    def show_problems(self) -> None:
        self.show_panel(self.problems)

    def add_scene(self) -> None:
        self.tabs.show_graph().add_scene()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._sized:
            self._sized = True
            scenes, palettes, inspector, structure, reports = self.docks
            height = self.height()
            self.resizeDocks([scenes, inspector], [310 if self.width() > 1300 else 272, 290], Qt.Orientation.Horizontal)
            heights = [190, height - 220, height - 220, 190, 130]
            self.resizeDocks([scenes, palettes, inspector, structure, reports], heights, Qt.Orientation.Vertical)

    def _add_docks(self) -> None:
        self.setCorner(Qt.Corner.BottomLeftCorner, _LEFT)
        self.setCorner(Qt.Corner.BottomRightCorner, _RIGHT)
        self._dock(_LEFT, {"Scenes": self.scenes}, small_button("plus", "Add a scene", self.add_scene))
        self._dock(_LEFT, {"Tiles": self.tiles, "Archetypes": self.archetypes})
        self._dock(_RIGHT, {"Inspector": self.inspector})
        self._dock(_RIGHT, {"Layers": self.layers, "Entities": self.contents})
        self._reports = self._dock(_BOTTOM, {"Problems": self.problems, "Console": self.console})

    def _dock(self, area: Qt.DockWidgetArea, panels: dict[str, QWidget], button: QWidget | None = None) -> QWidget:
        dock, title = QDockWidget(" and ".join(panels), self), QWidget()
        dock.setObjectName(dock.windowTitle())
        content = next(iter(panels.values()))
        if len(panels) > 1:  # their tabs say what they are, so they need no title
            content = QTabWidget(documentMode=True)
            for name, panel in panels.items():
                content.addTab(panel, name)
            content.tabBar().setExpanding(False)
        else:
            title.setLayout(row(label(dock.windowTitle(), "dim"), None, *filter(None, [button]), margins=(10, 7, 6, 5)))
        dock.setTitleBarWidget(title)
        dock.setWidget(content)
        self.addDockWidget(area, dock)
        self.docks.append(dock)
        return content

    def _add_status_bar(self) -> None:
        self.hint, self._position = label("", "dim"), label("", "dim")
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setContentsMargins(8, 1, 8, 1)
        self.statusBar().addWidget(self.hint, 1)
        self.statusBar().addPermanentWidget(self._position)

    def _show_status(self) -> None:
        view, canvas = self.tabs.viewport, self.tabs.canvas
        if isinstance(page := self.tabs.current, SectionsPage):
            self.hint.setText(page.hint)
        else:
            self.hint.setText(view.hint if view else _play_hint(self.session.project.game.model.keys))
        cell = "{}, {}     ".format(*canvas.surface.cell(canvas.pointer.point)) if canvas and canvas.pointer else ""
        self._position.setText(f"{cell}{view.zoom:.0%}" if view else "")

    def _show_logic(self, section: str) -> None:
        selection = self.session.selection
        self.tabs.show_logic(selection.source, next(iter(selection.names), None), section)

    def _follow_tab(self) -> None:
        scene = canvas.scene if (canvas := self.tabs.canvas) else None
        self.layers.show_scene(scene)
        self.contents.show_scene(scene)
        if scene:
            self.tiles.prefer([name for grid in scene.grids.values() for name in grid.tilesets])

    def _show_fault(self, error: InputError) -> None:
        self.show_panel(self.console)
        self.console.show_fault(error)

    def _count_problems(self) -> None:
        assert isinstance(self._reports, QTabWidget)
        count = len(self.session.problems)
        self._reports.setTabText(0, f"Problems ({count})" if count else "Problems")

    def _carry(self, archetype: str, point: QPoint, dropped: bool) -> None:
        if canvas := self.tabs.canvas:
            canvas.carry(archetype, point, dropped)
        elif dropped and self.tabs.rect().contains(self.tabs.mapFromGlobal(point)):
            self.session.notify("Open a scene first: double-click it in the graph.")


def _play_hint(keys: InputMap) -> str:
    walks = [" ".join(each) for each in zip(keys.up, keys.left, keys.down, keys.right, strict=False)]
    walks = ["arrow keys" if each == "Up Left Down Right" else each for each in walks]
    uses = {"Walk": walks, "Use": keys.use, "Jump": keys.jump, "Attack": keys.attack, "Menu": keys.menu}
    return "     ".join(
        [*(f"{verb}: {', '.join(names)}" for verb, names in uses.items() if names), "F7 pauses, F8 stops"]
    )
