"""The tabs in the middle of the window."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QToolBar, QWidget

from doorsmith.model.project.sources import SceneSource, Source
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.graph.graph_view import GraphView
from doorsmith_editor.ui.play.controller import PROFILES, PlayController
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, named, row
from doorsmith_editor.ui.widgets.viewport import Viewport
from doorsmith_editor.ui.workspace.dock import PageKind
from doorsmith_editor.ui.workspace.tab_bars import TabRow

if TYPE_CHECKING:
    from doorsmith_editor.ui.canvas.canvas import Canvas
    from doorsmith_editor.ui.editors.logic_tab import LogicTab
    from doorsmith_editor.ui.forms.sections_page import SectionsPage

W = TypeVar("W", bound=QWidget)
_LONGEST_TITLE = 180


class Tabs(QWidget):
    """Holds the graph, the open scenes, the editors and the running game.

    `header` has their tabs and the current one's tools. It spans the window, over the docks.
    """

    switched = Signal()
    status_changed = Signal()

    def __init__(self, session: Session, toolbox: Toolbox, play: PlayController) -> None:
        super().__init__()
        self._session = session
        self._toolbox = toolbox
        self._play = play
        self._canvases: dict[QWidget, Canvas] = {}
        self._forms: dict[QWidget, SectionsPage] = {}
        """The Game tab and the Logic tab. These lists spare importing a page's class before there is such a page."""
        self._logic: LogicTab | None = None
        self._before_play: QWidget | None = None
        self.bar = TabRow()
        self.graph_tools = QToolBar()
        self.canvas_tools = QToolBar()
        self.tool_row = row(self.graph_tools, self.canvas_tools, spacing=0, margins=(4, 0, 0, 0))
        self.header = named(QWidget(), "header")
        self.header.setLayout(column(self.bar, self.tool_row, margins=(0, 0, 0, 1)))
        self.stack = QStackedWidget()
        self.stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.stack.setMinimumSize(320, 160)  # or a large page would push the window off the screen
        self._column = column(self.stack)
        self._column.setStretch(0, 1)
        self.setLayout(self._column)
        self.graph = GraphView(session)
        self.graph.status_changed.connect(self.status_changed)
        self._pages: list[QWidget] = [self.graph]
        self.stack.addWidget(self.graph)
        self.bar.chosen.connect(self._show_at)
        self.bar.close_requested.connect(self._close_at)
        session.scene_requested.connect(self._open_scene)
        session.edit_finished.connect(self._refresh_tabs)
        play.started.connect(self._show_game)
        play.stopped.connect(self._drop_game)
        play.state_changed.connect(self._refresh_tabs)
        self._switch(self.graph)

    @property
    def current(self) -> QWidget:
        return self.stack.currentWidget() or self.graph

    def add_strip(self, strip: QWidget) -> None:
        """Just above the page."""
        self._column.insertWidget(self._column.indexOf(self.stack), strip)

    @property
    def pages(self) -> list[QWidget]:
        return list(self._pages)

    @property
    def canvas(self) -> "Canvas | None":
        return self._canvases.get(self.current)

    @property
    def viewport(self) -> Viewport | None:
        return page if isinstance(page := self.current, Viewport) else None

    @property
    def kind(self) -> PageKind:
        page = self.current
        if isinstance(page, Viewport):
            return "canvas" if page in self._canvases else "overview"
        return "game" if page is self._play.game else "archetype" if page.property("takes archetypes") else "form"

    def show_page(self, page: QWidget) -> None:
        if page is not self.current:
            self._switch(page)
        page.setFocus()

    def show_graph(self) -> GraphView:
        self.show_page(self.graph)
        return self.graph

    def show_logic(self, source: Source[Any], entity: str | None = None, section: str = "", member: str = "") -> None:
        """Open the Game tab, or the Logic tab of a scene, an entity or an archetype. There is one of each."""
        from doorsmith_editor.ui.editors.game.game_tab import GameTab
        from doorsmith_editor.ui.editors.logic_tab import LogicTab

        stale = None
        page: SectionsPage
        if source is self._session.project.game:
            page = next((each for each in self._forms.values() if each is not self._logic), None) or GameTab(
                self._session
            )
        elif self._logic and (self._logic.source, self._logic.entity) == (source, entity):
            page = self._logic
        else:
            stale = self._logic
            page = self._logic = LogicTab(self._session, source, entity)
        if page not in self._forms:
            self._forms[page] = page
            self._add(page, "lightning-bolt-outline" if page is self._logic else "gamepad-variant-outline")
        self.show_page(page)
        if stale:
            self._remove(stale)
        page.show_section(section, member)

    def show_single(self, kind: type[W], make: Callable[[], W], icon: str) -> W:
        """Show the page of this class, making it if there is none. Its window title names its tab."""
        if (page := next((each for each in self._pages if isinstance(each, kind)), None)) is None:
            self._add(page := make(), icon)
        self.show_page(page)
        return page

    def close_current(self) -> None:
        self._close_at(self._pages.index(self.current))

    def _open_scene(self, scene: SceneSource, name: str | None) -> None:
        from doorsmith_editor.ui.canvas.canvas import Canvas

        canvas = next((each for each in self._canvases.values() if each.scene is scene), None)
        if canvas is None:
            canvas = Canvas(self._session, self._toolbox, scene)
            self._canvases[canvas] = canvas
            self._add(canvas, "map-outline")
        self.show_page(canvas)
        self._session.select(scene)
        if name:
            self._toolbox.set_tool("select")
            canvas.show_name(name)

    def _add(self, page: QWidget, icon: str) -> None:
        self._pages.append(page)
        self.stack.addWidget(page)
        self.bar.add(theme.icon(icon, theme.DIM))
        if isinstance(page, Viewport):
            page.status_changed.connect(self.status_changed)
        self._refresh_tabs()

    def _show_at(self, index: int) -> None:
        self.show_page(self._pages[index])

    def _close_at(self, index: int) -> None:
        if index > 0 and self._pages[index] is self._play.game:
            self._play.stop()
        elif index > 0:
            self._remove(self._pages[index])

    def _remove(self, page: QWidget) -> None:
        index = self._pages.index(page)
        if page is self.current:
            self._switch(self._pages[index + 1] if self._pages[index + 1 :] else self._pages[index - 1])
        del self._pages[index]
        self._canvases.pop(page, None)
        self._forms.pop(page, None)
        if page is self._logic:
            self._logic = None
        self.bar.remove(index)
        self.stack.removeWidget(page)
        self.bar.set_current(self._pages.index(self.current))
        page.deleteLater()

    def _show_game(self, game: QWidget) -> None:
        self._before_play = self.current
        self._add(game, "play")
        self.show_page(game)

    def _drop_game(self, game: QWidget) -> None:
        if self.current is game:
            self.show_page(self._before_play if self._before_play in self._pages else self.graph)
        self._remove(game)

    def _switch(self, page: QWidget) -> None:
        self.bar.set_current(self._pages.index(page))
        self.stack.setCurrentWidget(page)
        self.graph_tools.setVisible(self.kind == "overview")
        self.canvas_tools.setVisible(self.kind == "canvas")
        page.setFocus()  # first, since a field that is being typed in belongs to the old selection
        if canvas := self.canvas:
            if self._session.has(canvas.scene):
                self._session.select(canvas.scene, self._session.selected_in(canvas.scene))
        elif (logic := self._logic) and page is logic and logic.exists:
            self._session.select(logic.source, filter(None, [logic.entity]))
        elif page is self.graph and isinstance(source := self._session.selection.source, SceneSource):
            self._session.select(source)
        self.switched.emit()
        for widget in (self.header, self.parentWidget()):  # now, or the page would be drawn once at the wrong height
            if widget and widget.isVisible() and (layout := widget.layout()):
                layout.activate()
        self.status_changed.emit()

    def _refresh_tabs(self) -> None:
        gone = [page for page, canvas in self._canvases.items() if not self._session.has(canvas.scene)]
        gone += [page for page, form in self._forms.items() if not form.exists]
        for page in sorted(gone, key=lambda each: each is self.current):  # the current last, to switch only once
            self._remove(page)
        for index, page in enumerate(self._pages[1:], 1):
            title = page.windowTitle() or f"Play: {PROFILES[self._play.running_as]}"
            if form := self._forms.get(page):
                title = self._tab_text(form.title)
            elif canvas := self._canvases.get(page):
                title = self._tab_text(canvas.scene.model.title) + " •" * self._session.document.is_modified(
                    canvas.scene
                )
            self.bar.set_text(index, title)

    def _tab_text(self, title: str) -> str:
        return self.bar.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, _LONGEST_TITLE).replace("&", "&&")
