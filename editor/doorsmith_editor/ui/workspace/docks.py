"""The docks around the middle of the window."""

from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QMenu, QStackedWidget, QTabBar, QWidget

from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import named, row, small_button

_AREA = Qt.DockWidgetArea
DEFAULT_AREAS = {
    "scenes": _AREA.LeftDockWidgetArea,
    "palettes": _AREA.LeftDockWidgetArea,
    "inspector": _AREA.RightDockWidgetArea,
    "structure": _AREA.RightDockWidgetArea,
    "reports": _AREA.BottomDockWidgetArea,
}
_REPORTS_HEIGHT = 130
_TALL_REPORT_HEIGHT = 250
_UNLIMITED_HEIGHT = 2**24 - 1
_SIDES = {"left": _AREA.LeftDockWidgetArea, "right": _AREA.RightDockWidgetArea, "bottom": _AREA.BottomDockWidgetArea}


class Dock(QDockWidget):
    """Holds panels as tabs, and is dragged by its title bar."""

    def __init__(self, name: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName(name)
        self.titles: list[str] = []
        self.bar = named(QTabBar(expanding=False), "panels")
        self.stack = QStackedWidget()
        self.bar.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.bar.currentChanged.connect(self.stack.setCurrentIndex)
        self.heading = row(self.bar, None, spacing=0, margins=(0, 0, 4, 0))
        title = named(QWidget(), "dock title")
        title.setLayout(self.heading)
        title.setToolTip("Drag the empty part of this bar to move the dock")
        self.setTitleBarWidget(title)
        self.setWidget(self.stack)

    @property
    def current(self) -> str:
        return self.titles[self.bar.currentIndex()] if self.titles else ""


class Docks(QObject):
    """All the docks, and which panel is in which. Panels are identified by their titles."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.by_name = {name: Dock(name, window) for name in DEFAULT_AREAS}
        self.panels: dict[str, QWidget] = {}
        self._default_docks: dict[str, str] = {}
        self._captions: dict[str, str] = {}
        self._buttons: dict[str, QWidget] = {}
        self._temporarily_hidden: list[Dock] = []
        self._folded = False
        window.setDockOptions(QMainWindow.DockOption.AllowNestedDocks)
        self.spread_reports(False)
        reports = self.by_name["reports"]
        self._fold = small_button("chevron-down", "Fold or unfold", lambda: self.fold_reports(not self._folded))
        reports.heading.addWidget(named(self._fold, "fold reports"))
        reports.bar.tabBarClicked.connect(self._make_room_for_report)
        reports.dockLocationChanged.connect(self._follow_reports)
        for name, dock in self.by_name.items():
            window.addDockWidget(DEFAULT_AREAS[name], dock)
            if dock is not reports:
                dock.stack.setMinimumHeight(64)  # so that unfolding the reports never makes the window taller
            dock.heading.addWidget(small_button("dots-vertical", "Move or hide", partial(self._show_menu, dock)))
            dock.bar.currentChanged.connect(self._show_buttons)

    def add(self, title: str, panel: QWidget, beside: QWidget | str, button: QWidget | None = None) -> None:
        self.panels[title] = panel
        self._default_docks[title] = beside if isinstance(beside, str) else self._default_docks[self.title_of(beside)]
        if button:
            self._buttons[title] = button
        self.move(title, self._default_docks[title])

    def title_of(self, part: QWidget) -> str:
        return next(title for title, panel in self.panels.items() if panel is part or panel.isAncestorOf(part))

    def holding(self, title: str) -> Dock:
        return next(dock for dock in self.by_name.values() if title in dock.titles)

    def show(self, title: str) -> None:
        dock = self.holding(title)
        dock.show()
        dock.bar.setCurrentIndex(dock.titles.index(title))
        if dock is self.by_name["reports"]:
            self._make_room_for_report(dock.bar.currentIndex())

    @property
    def reports_are_folded(self) -> bool:
        return self._folded

    def fold_reports(self, folded: bool) -> None:
        """Collapse the bottom dock to its tabs, which still show their counts, or expand it."""
        dock = self.by_name["reports"]
        folded = folded and self._window.dockWidgetArea(dock) == _AREA.BottomDockWidgetArea and not dock.isFloating()
        if folded != self._folded:
            self._folded = folded
            self._fold.setIcon(theme.icon("chevron-up" if folded else "chevron-down", theme.DIM))
            dock.stack.setMaximumHeight(0 if folded else _UNLIMITED_HEIGHT)
            if layout := dock.layout():
                layout.activate()
            self._window.resizeDocks([dock], [_REPORTS_HEIGHT], Qt.Orientation.Vertical)

    def spread_reports(self, across: bool) -> None:
        """Give the bottom docks the window's whole width, or only that of the middle."""
        for corner, side in ((Qt.Corner.BottomLeftCorner, "left"), (Qt.Corner.BottomRightCorner, "right")):
            self._window.setCorner(corner, _SIDES["bottom" if across else side])

    def hide_right_docks(self, hidden: bool) -> None:
        """Hide the docks on the right temporarily, or restore those that were hidden that way."""
        for dock in self.by_name.values():
            on_right = self._window.dockWidgetArea(dock) == _AREA.RightDockWidgetArea and not dock.isFloating()
            if hidden and on_right and not dock.isHidden():
                self._temporarily_hidden.append(dock)
                dock.hide()
        while self._temporarily_hidden and not hidden:
            dock = self._temporarily_hidden.pop()
            dock.setVisible(bool(dock.titles))  # its last panel may have been moved out meanwhile

    def set_caption(self, title: str, caption: str) -> None:
        """Set the text of a panel's tab, such as its title with a count."""
        dock = self.holding(title)
        self._captions[title] = caption
        dock.bar.setTabText(dock.titles.index(title), caption)

    def move(self, title: str, to: str) -> None:
        """Make a panel the last tab of a dock. A dock that is left empty is hidden."""
        target = self.by_name[to]
        panel = self.panels[title]
        for old in [dock for dock in self.by_name.values() if title in dock.titles]:
            index = old.titles.index(title)
            del old.titles[index]
            old.stack.removeWidget(panel)
            old.bar.removeTab(index)
            old.stack.setCurrentIndex(old.bar.currentIndex())
            if not old.titles and old is not target:
                old.hide()
        target.titles.append(title)
        target.stack.addWidget(panel)
        if button := self._buttons.get(title):
            target.heading.insertWidget(2, button)
        target.bar.addTab(self._captions.get(title, title))
        self._show_buttons()

    def reset(self) -> None:
        for title, home in self._default_docks.items():
            self.move(title, home)
        for name, dock in self.by_name.items():
            dock.setFloating(False)
            self._window.removeDockWidget(dock)
            self._window.addDockWidget(DEFAULT_AREAS[name], dock)
            dock.bar.setCurrentIndex(0)
            dock.show()
        self.apply_default_sizes()

    def apply_default_sizes(self) -> None:
        window = self._window
        docks = list(self.by_name.values())
        tall = window.height() - 220
        left, right = (310, 290) if window.width() > 1300 else (280, 290) if window.width() > 1100 else (240, 270)
        window.resizeDocks(docks[:4], [left, left, right, right], Qt.Orientation.Horizontal)
        window.resizeDocks(docks, [190, tall, tall, 190, _REPORTS_HEIGHT], Qt.Orientation.Vertical)

    def _make_room_for_report(self, index: int) -> None:
        """Unfold the bottom dock, and enlarge it for a panel whose `tall` property is set."""
        dock = self.by_name["reports"]
        self.fold_reports(False)
        height = min(_TALL_REPORT_HEIGHT, self._window.height() // 3)
        if (panel := dock.stack.widget(index)) and panel.property("tall") and dock.height() < height:
            self._window.resizeDocks([dock], [height], Qt.Orientation.Vertical)

    def _follow_reports(self, area: Qt.DockWidgetArea) -> None:
        self._fold.setVisible(area == _AREA.BottomDockWidgetArea)
        if area != _AREA.BottomDockWidgetArea:
            self.fold_reports(False)

    def _show_buttons(self) -> None:
        for title, button in self._buttons.items():
            button.setVisible(any(dock.current == title for dock in self.by_name.values()))

    def _show_menu(self, dock: Dock) -> None:
        menu = QMenu(dock)
        title = dock.current
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name, other in self.by_name.items():
            if title and other is not dock:
                place = f"beside {other.titles[0]}" if other.titles else "in a dock of its own"
                menu.addAction(f"Put {title} {place}", partial(self._move_and_show, title, name))
        menu.addSeparator()
        for side, area in _SIDES.items():
            menu.addAction(f"Move the dock to the {side}", partial(self._move_dock, dock, area))
        menu.addAction("Float the dock", partial(dock.setFloating, True)).setEnabled(not dock.isFloating())
        menu.addAction("Hide the dock", dock.hide)
        menu.popup(dock.mapToGlobal(QPoint(dock.width() - 24, dock.bar.height())))

    def _move_and_show(self, title: str, to: str) -> None:
        self.move(title, to)
        self.show(title)

    def _move_dock(self, dock: Dock, area: Qt.DockWidgetArea) -> None:
        dock.setFloating(False)
        self._window.addDockWidget(area, dock)
