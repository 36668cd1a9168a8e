"""The panels that mechanics make, for `Menus` to open."""

from doorsmith.mechanics.inventory.inventory_screen import inventory_panel
from doorsmith.mechanics.map.exploration import map_panel
from doorsmith.mechanics.shop.shop_screen import shop_panel
from doorsmith.mechanics.systems import MechanicSystems
from doorsmith.screens.item_panels import TabbedPanel
from doorsmith.screens.panel import Panel


class MechanicPanels:
    """`GamePanels` documents its members."""

    def __init__(self, mechanics: MechanicSystems) -> None:
        self._mechanics = mechanics

    @property
    def in_cutscene(self) -> bool:
        return self._mechanics.timelines.cutscene

    def dialogue(self) -> Panel | None:
        return self._mechanics.dialogue.panel()

    def shop(self) -> Panel | None:
        return shop_panel(self._mechanics.facts)

    def screen(self, name: str) -> TabbedPanel:
        return (map_panel if name == "map" else inventory_panel)(self._mechanics.facts.context)
