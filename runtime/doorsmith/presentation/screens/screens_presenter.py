"""Joins the inventory, shops, the map, the minimap and scripts' drawing to the UI and to the pointer."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

from doorsmith.presentation.geometry import Point, Rect, Size
from doorsmith.presentation.screens.inventory import lay_out_inventory
from doorsmith.presentation.screens.map_screen import MapScreen
from doorsmith.presentation.screens.minimap import Minimap
from doorsmith.presentation.screens.script_shapes import ListTarget, ScriptShapes
from doorsmith.presentation.screens.shop import lay_out_shop
from doorsmith.presentation.screens.window import Controller
from doorsmith.presentation.shapes import Shape
from doorsmith.presentation.ui.entries import PanelLayout
from doorsmith.presentation.ui.style import Style
from doorsmith.run import Run
from doorsmith.screens.item_panels import INVENTORY_COLUMNS, InventoryPanel, ShopPanel
from doorsmith.screens.map_panel import MapPanel
from doorsmith.screens.panel import Panel


class ScreensPresenter:
    """`UiPresenter` draws through it, as its `GameScreens`. Points are in UI units."""

    def __init__(self, run: Run, is_touch: Callable[[], bool], seconds: Callable[[], float]) -> None:
        """`seconds` gives the real time."""
        self._run = run
        self._is_touch = is_touch
        self._seconds = seconds
        self._minimap = Minimap(run.context)
        self._scripts = ScriptShapes()
        self._maps: WeakKeyDictionary[MapPanel, MapScreen] = WeakKeyDictionary()
        self._pointed_at: ListTarget | None = None

    def begin_frame(self, screen: Size) -> None:
        self._run.drawings.size = screen
        self._scripts.targets = []

    def lay_out(self, style: Style, screen: Size, panel: Panel, last: PanelLayout) -> PanelLayout | None:
        controller = Controller(self._run.input.click, self._is_touch())
        if isinstance(panel, InventoryPanel):
            return lay_out_inventory(style, screen, panel, last, controller)
        if isinstance(panel, ShopPanel):
            return lay_out_shop(style, screen, panel, last, controller)
        if isinstance(panel, MapPanel):
            if panel not in self._maps:
                self._maps[panel] = MapScreen(panel)
            return self._maps[panel].lay_out(style, screen, panel, controller, self._seconds())
        return None

    def hud(self, style: Style, screen: Size) -> tuple[list[Shape], Rect | None]:
        place = self._minimap.place(screen)
        shapes = self._minimap.shapes(style, place) if place else []
        shapes = [*shapes, *self._scripts.lay_out(style, self._run.drawings.hud)]
        if self._run.context.covered:
            self._scripts.targets = []
        return shapes, place

    def script_screen(self, style: Style) -> list[Shape]:
        return self._scripts.lay_out(style, self._run.drawings.screen)

    def point_at(self, point: Point) -> None:
        """Select the entry of a script's list that is under the pointer."""
        target = self._target_at(point)
        if target and target.point and target != self._pointed_at:
            self._run.input.click(target.point)
        self._pointed_at = target

    def click(self, point: Point) -> bool:
        """Gives whether it was on a script's list."""
        self._pointed_at = target = self._target_at(point)
        if target:
            self._run.input.click(target.click)
        return target is not None

    def scroll(self, panel: Panel | None, rows: int) -> int:
        """The wheel zooms the map, and scrolls a script's list. Gives the entries by which any other list scrolls."""
        if isinstance(panel, MapPanel):
            panel.zoom_to(panel.zoom - (rows > 0) + (rows < 0))
            return 0
        if panel is None and (click := self._scripts.scrolled(rows)):
            self._run.input.click(click)
        return rows * INVENTORY_COLUMNS if isinstance(panel, InventoryPanel) else rows

    def drag(self, panel: Panel | None, by: Point) -> bool:
        """Gives whether there was a map to move."""
        if not (isinstance(panel, MapPanel) and panel in self._maps):
            return False
        self._maps[panel].drag(panel, by)
        return True

    def _target_at(self, point: Point) -> ListTarget | None:
        return next((each for each in reversed(self._scripts.targets) if each.rect.contains(point)), None)
