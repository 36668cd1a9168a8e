"""How much of the window each dock gets."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QMainWindow

from doorsmith_editor.ui.workspace.dock import Dock

_AREA = Qt.DockWidgetArea
_SMALL_WINDOW = 1280
_WIDTHS = {_AREA.LeftDockWidgetArea: (0.27, 228, 340), _AREA.RightDockWidgetArea: (0.14, 276, 380)}
"""For each side: its share of the window's width beyond `_SMALL_WINDOW`, and its least and greatest width."""
_HEIGHTS = {"scenes": (0.24, 110, 320), "structure": (0.22, 140, 300), "reports": (0.2, 130, 240)}
"""A share of the window's height, and the limits. The docks that are not here take what is left of their side."""


class DockSizes(QObject):
    """Sizes the docks by the window, so that the middle has at least half of it, until the user drags an edge."""

    def __init__(self, window: QMainWindow, docks: Mapping[str, Dock]) -> None:
        super().__init__(window)
        self._window = window
        self._docks = docks
        self.widths: dict[str, int] = {}
        self.heights: dict[str, int] = {}
        """Those that the user has chosen, by the docks' names."""
        self._before_drag: dict[str, tuple[int, int]] = {}
        window.installEventFilter(self)

    def reset(self) -> None:
        self.widths, self.heights = {}, {}
        self.apply()

    def apply(self) -> None:
        window = self._window
        shown = self._shown()
        areas = {name: window.dockWidgetArea(dock) for name, dock in shown.items()}
        widths = {
            dock: self.widths.get(name) or _side_width(window.width(), *_WIDTHS[areas[name]])
            for name, dock in shown.items()
            if areas[name] in _WIDTHS
        }
        heights = {
            dock: self.heights.get(name) or _share(window.height(), *_HEIGHTS[name])
            for name, dock in shown.items()
            if name in _HEIGHTS and (areas[name] not in _WIDTHS or list(areas.values()).count(areas[name]) > 1)
        }
        for side in _WIDTHS:
            column = {name: dock for name, dock in shown.items() if areas[name] == side}
            rest = {name: dock for name, dock in column.items() if dock not in heights}
            spare = max(1, self._column_height() - sum(heights.get(dock, 0) for dock in column.values()))
            for name, dock in rest.items():
                heights[dock] = self.heights.get(name, spare // len(rest)) if len(rest) > 1 else spare
        for sizes, direction in ((widths, Qt.Orientation.Horizontal), (heights, Qt.Orientation.Vertical)):
            window.resizeDocks(list(sizes), list(sizes.values()), direction)

    def make_at_least(self, name: str, height: int) -> None:
        if (self.heights.get(name) or _share(self._window.height(), *_HEIGHTS.get(name, (1, 0, height)))) < height:
            self.heights[name] = height
            self.apply()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Resize:
            self.apply()
        elif kind == QEvent.Type.MouseButtonPress:  # the edges between docks belong to the window itself
            self._before_drag = {name: (dock.width(), dock.height()) for name, dock in self._shown().items()}
        elif kind == QEvent.Type.MouseButtonRelease:
            self._keep_dragged()
        return False

    def _keep_dragged(self) -> None:
        area_of = self._window.dockWidgetArea
        for name, (width, height) in self._before_drag.items():
            dock = self._docks[name]
            if dock.width() != width and area_of(dock) in _WIDTHS:
                hidden = [
                    key for key, other in self._docks.items() if other.isHidden() and area_of(other) == area_of(dock)
                ]
                self.widths |= dict.fromkeys([name, *hidden], dock.width())
            if dock.height() != height:
                self.heights[name] = dock.height()
        self._before_drag = {}

    def _column_height(self) -> int:
        header = self._window.menuWidget()
        bars = self._window.statusBar().sizeHint().height() + (header.sizeHint().height() if header else 0)
        return self._window.height() - bars

    def _shown(self) -> dict[str, Dock]:
        return {name: dock for name, dock in self._docks.items() if not (dock.isHidden() or dock.isFloating())}


def _side_width(whole: int, share: float, least: int, most: int) -> int:
    return min(least + round(max(0, whole - _SMALL_WINDOW) * share), most)


def _share(whole: int, share: float, least: int, most: int) -> int:
    return min(max(round(whole * share), least), most)
