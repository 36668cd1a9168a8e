"""The tabs in the middle of the window."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QToolBar, QWidget

from doorsmith.backends.qt.game_widget import GameWidget
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith_editor.ui.canvas.canvas import Canvas
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.editors.game.game_tab import GameTab
from doorsmith_editor.ui.editors.logic_tab import LogicTab
from doorsmith_editor.ui.forms.sections_page import SectionsPage
from doorsmith_editor.ui.graph.graph_view import GraphView
from doorsmith_editor.ui.play.controller import PROFILES, PlayController
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, small_button
from doorsmith_editor.ui.widgets.viewport import Viewport

W = TypeVar("W", bound=QWidget)


class _TabBar(QTabBar):
    """Closes a tab on a middle click."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.MiddleButton:
            self.tabCloseRequested.emit(self.tabAt(event.position().toPoint()))
        super().mouseReleaseEvent(event)


class Tabs(QWidget):
    """Holds the graph, the open scenes, the editors and the running game, with a tool bar for the current one."""

    switched = Signal()
    status_changed = Signal()

    def __init__(self, session: Session, toolbox: Toolbox, play: PlayController) -> None:
        super().__init__()
        self._session = session
        self._toolbox = toolbox
        self._play = play
        self._pages: list[QWidget] = []
        self._before_play: QWidget | None = None
        self.bar = _TabBar(expanding=False)
        self.bar.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.graph_tools = QToolBar()
        self.canvas_tools = QToolBar()
        self.stack = QStackedWidget()
        self.stack.setMinimumSize(320, 160)  # or a large page would push the window off the screen
        self._column = column(self.bar, self.graph_tools, self.canvas_tools, self.stack)
        self.setLayout(self._column)
        self.graph = GraphView(session)
        self._add(self.graph, "graph-outline")
        self.bar.currentChanged.connect(self._switch)
        self.bar.tabCloseRequested.connect(self._close_at)
        session.scene_requested.connect(self._open_scene)
        session.edit_finished.connect(self._refresh_tabs)
        play.started.connect(self._show_game)
        play.stopped.connect(self._drop_game)
        play.state_changed.connect(self._refresh_tabs)
        self._switch()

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
    def canvas(self) -> Canvas | None:
        return page if isinstance(page := self.current, Canvas) else None

    @property
    def viewport(self) -> Viewport | None:
        return page if isinstance(page := self.current, Viewport) else None

    @property
    def shows_forms(self) -> bool:
        """Whether the page is an editor with fields of its own, which can do without the inspector."""
        return not isinstance(self.current, Viewport | GameWidget)

    @property
    def shows_dialogue(self) -> bool:
        """Whether the page holds a dialogue's graph, preview and form, which need more room than other forms."""
        return isinstance(page := self.current, LogicTab) and page.has_dialogue

    def show_page(self, page: QWidget) -> None:
        self.bar.setCurrentIndex(self._pages.index(page))
        page.setFocus()

    def show_graph(self) -> GraphView:
        self.show_page(self.graph)
        return self.graph

    def show_logic(self, source: Source[Any], entity: str | None = None, section: str = "", member: str = "") -> None:
        """Open the Game tab, or the Logic tab of a scene, an entity or an archetype. There is one of each."""
        is_game = source is self._session.project.game
        page = next((each for each in self._pages if isinstance(each, GameTab if is_game else LogicTab)), None)
        if isinstance(page, LogicTab) and (page.source, page.entity) != (source, entity):
            stale = page
            page = None
        else:
            stale = None
        if not isinstance(page, SectionsPage):
            page = GameTab(self._session) if is_game else LogicTab(self._session, source, entity)
            self._add(page, "gamepad-variant-outline" if is_game else "lightning-bolt-outline")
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
        self._close_at(self.bar.currentIndex())

    def _open_scene(self, scene: SceneSource, name: str | None) -> None:
        canvas = next((page for page in self._pages if isinstance(page, Canvas) and page.scene is scene), None)
        if canvas is None:
            canvas = Canvas(self._session, self._toolbox, scene)
            self._add(canvas, "map-outline")
        self.show_page(canvas)
        self._session.select(scene)
        if name:
            self._toolbox.set_tool("select")
            canvas.show_name(name)

    def _add(self, page: QWidget, icon: str) -> None:
        self._pages.append(page)
        self.stack.addWidget(page)
        index = self.bar.addTab(theme.icon(icon, theme.DIM), "")
        if len(self._pages) > 1:
            button = small_button("close", "Close", self._close_by_button)
            self.bar.setTabButton(index, QTabBar.ButtonPosition.RightSide, button)
        if isinstance(page, Viewport):
            page.status_changed.connect(self.status_changed)
        self._refresh_tabs()

    def _close_by_button(self) -> None:
        buttons = [self.bar.tabButton(index, QTabBar.ButtonPosition.RightSide) for index in range(self.bar.count())]
        self._close_at(next(index for index, button in enumerate(buttons) if button is self.sender()))

    def _close_at(self, index: int) -> None:
        if index > 0 and self._pages[index] is self._play.game:
            self._play.stop()
        elif index > 0:
            self._remove(self._pages[index])

    def _remove(self, page: QWidget) -> None:
        index = self._pages.index(page)
        del self._pages[index]
        self.bar.removeTab(index)
        self.stack.removeWidget(page)
        page.deleteLater()

    def _show_game(self, game: GameWidget) -> None:
        self._before_play = self.current
        self._add(game, "play")
        self.show_page(game)

    def _drop_game(self, game: GameWidget) -> None:
        if self.current is game:
            self.show_page(self._before_play if self._before_play in self._pages else self.graph)
        self._remove(game)

    def _switch(self) -> None:
        page = self._pages[self.bar.currentIndex()]
        self.stack.setCurrentWidget(page)
        self.graph_tools.setVisible(page is self.graph)
        self.canvas_tools.setVisible(isinstance(page, Canvas))
        page.setFocus()  # first, since a field that is being typed in belongs to the old selection
        if isinstance(page, Canvas):
            self._session.select(page.scene, self._session.selected_in(page.scene))
        elif isinstance(page, LogicTab) and page.exists:
            self._session.select(page.source, filter(None, [page.entity]))
        elif page is self.graph and isinstance(source := self._session.selection.source, SceneSource):
            self._session.select(source)
        self.switched.emit()
        self.status_changed.emit()

    def _refresh_tabs(self) -> None:
        for gone in [page for page in self._pages if isinstance(page, Canvas) and not self._session.has(page.scene)]:
            self._remove(gone)
        for ended in [page for page in self._pages if isinstance(page, SectionsPage) and not page.exists]:
            self._remove(ended)
        for index, page in enumerate(self._pages):
            title = "Graph" if page is self.graph else page.windowTitle() or f"Play: {PROFILES[self._play.running_as]}"
            if isinstance(page, SectionsPage):
                title = (
                    self.bar.fontMetrics().elidedText(page.title, Qt.TextElideMode.ElideRight, 180).replace("&", "&&")
                )
            elif isinstance(page, Canvas):
                name = self.bar.fontMetrics().elidedText(page.scene.model.title, Qt.TextElideMode.ElideRight, 180)
                title = name.replace("&", "&&") + (" •" if self._session.document.is_modified(page.scene) else "")
            self.bar.setTabText(index, title)
