"""The docks around the middle of the window."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from doorsmith_editor.ui.widgets.basic import named, small_button
from doorsmith_editor.ui.widgets.focus_keys import keep_tab_for_focus
from doorsmith_editor.ui.workspace.dock import Dock, PageKind, PanelSlot
from doorsmith_editor.ui.workspace.dock_sizes import DockSizes

_AREA = Qt.DockWidgetArea
DEFAULT_AREAS = {
    "scenes": _AREA.LeftDockWidgetArea,
    "palettes": _AREA.LeftDockWidgetArea,
    "inspector": _AREA.RightDockWidgetArea,
    "structure": _AREA.RightDockWidgetArea,
    "reports": _AREA.BottomDockWidgetArea,
}
_TALL_REPORT_HEIGHT = 250
_SIDES = {"left": _AREA.LeftDockWidgetArea, "right": _AREA.RightDockWidgetArea, "bottom": _AREA.BottomDockWidgetArea}


class Docks(QObject):
    """All the docks, which panel is in which, and which are showing. Panels are identified by their titles.

    A dock shows unless the user has closed it, all are hidden, or none of its panels suits the tab in front.
    """

    changed = Signal()
    """A dock came or went, or the tabs of one changed."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.by_name = {name: Dock(name, window) for name in DEFAULT_AREAS}
        self.slots: dict[str, PanelSlot] = {}
        self.sizes = DockSizes(window, self.by_name)
        self.closed = {"reports"}
        """The docks that the user has put away."""
        self._hidden: set[str] = set()
        """The docks that `toggle_all` has put away."""
        self._asked_for: set[str] = set()
        """Panels that do not suit the tab in front, but were asked for there."""
        self._page: PageKind = "overview"
        self._page_needs_width = False
        self._default_docks: dict[str, str] = {}
        self._captions: dict[str, str] = {}
        self._buttons: dict[str, QWidget] = {}
        window.setDockOptions(QMainWindow.DockOption.AllowNestedDocks)
        self.spread_reports(False)
        reports = self.by_name["reports"]
        fold = small_button("chevron-down", "Fold into the status bar", partial(self._close, "reports"))
        reports.heading.addWidget(named(fold, "fold reports"))
        reports.bar.tabBarClicked.connect(self._make_room_for_report)
        for name, dock in self.by_name.items():
            dock.hide()
            window.addDockWidget(DEFAULT_AREAS[name], dock)
            dock.heading.addWidget(small_button("dots-vertical", "Move or hide", partial(self._show_menu, dock)))
            dock.bar.currentChanged.connect(self._show_buttons)
            dock.closed.connect(partial(self._close, name))
            keep_tab_for_focus(dock)

    def add(self, title: str, slot: PanelSlot, dock: str, button: QWidget | None = None) -> None:
        self.slots[title] = slot
        self._default_docks[title] = dock
        if button:
            self._buttons[title] = button
        self.move(title, dock)

    def panel(self, title: str) -> QWidget:
        return self.slots[title].panel.get()

    def holding(self, title: str) -> Dock:
        return next(dock for dock in self.by_name.values() if title in dock.titles)

    def show(self, title: str) -> None:
        """Show a panel, whatever was keeping it out of sight."""
        dock = self.holding(title)
        self.closed.discard(dock.objectName())
        self._hidden.discard(dock.objectName())
        self._asked_for.add(title)
        self.bring_forward(title)
        if dock is self.by_name["reports"]:
            self._make_room_for_report(dock.bar.currentIndex())

    def bring_forward(self, title: str) -> None:
        """Put a panel in front of the others in its dock. A dock that is put away stays so."""
        dock = self.holding(title)
        dock.chosen = title
        if dock.isHidden() or dock.current != title:
            self.refresh()

    @property
    def all_are_hidden(self) -> bool:
        return bool(self._hidden)

    def toggle_all(self) -> None:
        """Hide every dock, or bring back those that were hidden in this way."""
        self._hidden = set() if self._hidden else set(self.by_name)
        self.refresh()

    def follow_page(self, page: PageKind, needs_width: bool) -> None:
        """Show the panels that suit a tab. If it `needs_width`, the docks on the right step aside."""
        if (page, needs_width) != (self._page, self._page_needs_width):
            self._page, self._page_needs_width = page, needs_width
            self._asked_for.clear()
            self.refresh()

    def refresh(self) -> None:
        if not self._window.isVisible():  # the window refreshes them as it appears
            return
        suited = {title for title, slot in self.slots.items() if not slot.beside or self._page in slot.beside}
        before = [dock.isHidden() for dock in self.by_name.values()]
        for name, dock in self.by_name.items():
            is_in_the_way = self._page_needs_width and self._window.dockWidgetArea(dock) == _AREA.RightDockWidgetArea
            is_unwanted = is_in_the_way and not dock.isFloating() and self._asked_for.isdisjoint(dock.titles)
            has_panels = dock.offer(suited | self._asked_for)
            dock.setVisible(has_panels and not (is_unwanted or name in self.closed or name in self._hidden))
        if before != [dock.isHidden() for dock in self.by_name.values()]:
            self.sizes.apply()
            if layout := self._window.layout():
                layout.activate()  # now, so that a view which is being opened knows its size
        self._show_buttons()
        self.changed.emit()

    def spread_reports(self, across: bool) -> None:
        """Give the bottom docks the window's whole width, or only that of the middle."""
        for corner, side in ((Qt.Corner.BottomLeftCorner, "left"), (Qt.Corner.BottomRightCorner, "right")):
            self._window.setCorner(corner, _SIDES["bottom" if across else side])

    def caption(self, title: str) -> str:
        return self._captions.get(title, title)

    def set_caption(self, title: str, caption: str) -> None:
        """Set the text of a panel's tab, such as its title with a count."""
        if caption != self.caption(title):
            dock = self.holding(title)
            self._captions[title] = caption
            dock.bar.setTabText(dock.titles.index(title), caption)
            self.changed.emit()

    def move(self, title: str, to: str) -> None:
        """Make a panel the last tab of a dock. A dock that is left empty is hidden."""
        target = self.by_name[to]
        for old in [dock for dock in self.by_name.values() if title in dock.titles]:
            old.remove(title, self.slots[title])
        target.add(title, self.caption(title), self.slots[title])
        if button := self._buttons.get(title):
            target.heading.insertWidget(2, button)

    def arrange(self, titles: dict[str, list[str]], in_front: Collection[str]) -> None:
        """Put panels in the docks of these names. Names that are not known are passed over."""
        for name, dock in self.by_name.items():
            wanted = [title for title in titles.get(name, ()) if title in self.slots]
            for title in wanted if wanted != dock.titles else ():
                self.move(title, name)
        for dock in self.by_name.values():
            dock.chosen = next((title for title in dock.titles if title in in_front), "")
        self.refresh()

    def reset(self) -> None:
        for name, dock in self.by_name.items():
            dock.setFloating(False)
            self._window.removeDockWidget(dock)
            self._window.addDockWidget(DEFAULT_AREAS[name], dock)
        self.closed, self._hidden, self._asked_for = {"reports"}, set(), set()
        homes = self._default_docks
        self.arrange({name: [title for title in homes if homes[title] == name] for name in self.by_name}, ())
        self.sizes.reset()

    def _close(self, name: str) -> None:
        self.closed.add(name)
        self.refresh()

    def _make_room_for_report(self, index: int) -> None:
        """Enlarge the bottom dock for a panel whose `tall` property is set."""
        if index >= 0 and self.panel(self.by_name["reports"].titles[index]).property("tall"):
            self.sizes.make_at_least("reports", min(_TALL_REPORT_HEIGHT, self._window.height() // 3))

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
        menu.addAction("Hide the dock", partial(self._close, dock.objectName()))
        menu.popup(dock.mapToGlobal(QPoint(dock.width() - 24, dock.bar.height())))

    def _move_and_show(self, title: str, to: str) -> None:
        self.move(title, to)
        self.show(title)
        self.refresh()

    def _move_dock(self, dock: Dock, area: Qt.DockWidgetArea) -> None:
        dock.setFloating(False)
        self._window.addDockWidget(area, dock)
        self.sizes.apply()
