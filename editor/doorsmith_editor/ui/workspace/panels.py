"""The panels that every workspace has. Each is made, and its module imported, when it is first needed."""

from typing import TYPE_CHECKING

from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.workspace.deferred import Deferred
from doorsmith_editor.ui.workspace.tabs import Tabs

if TYPE_CHECKING:
    from doorsmith_editor.ui.inspector.inspector import Inspector
    from doorsmith_editor.ui.panels.archetypes import ArchetypesPanel
    from doorsmith_editor.ui.panels.entities import EntitiesPanel
    from doorsmith_editor.ui.panels.layers import LayersPanel
    from doorsmith_editor.ui.panels.problems import ProblemsPanel
    from doorsmith_editor.ui.panels.tiles import TilesPanel


class StandardPanels:
    """Makes the panels, and keeps those that are about a scene on the one in front."""

    def __init__(self, session: Session, toolbox: Toolbox, tabs: Tabs) -> None:
        self._session = session
        self._toolbox = toolbox
        self._tabs = tabs
        self.inspector = Deferred(self._make_inspector)
        self.tiles = Deferred(self._make_tiles)
        self.archetypes = Deferred(self._make_archetypes)
        self.layers = Deferred(self._make_layers)
        self.entities = Deferred(self._make_entities)
        self.problems = Deferred(self._make_problems)
        for panel in (self.tiles, self.layers, self.entities):
            panel.when_made(lambda _: self.follow_tab())

    def follow_tab(self) -> None:
        scene = canvas.scene if (canvas := self._tabs.canvas) else None
        for panel in (self.layers.if_made, self.entities.if_made):
            if panel:
                panel.show_scene(scene)
        if scene and (tiles := self.tiles.if_made):
            tiles.show_scene(scene)

    def _make_inspector(self) -> "Inspector":
        from doorsmith_editor.ui.inspector.inspector import Inspector

        return Inspector(self._session, self._toolbox)

    def _make_tiles(self) -> "TilesPanel":
        from doorsmith_editor.ui.panels.tiles import TilesPanel

        return TilesPanel(self._session, self._toolbox)

    def _make_archetypes(self) -> "ArchetypesPanel":
        from doorsmith_editor.ui.panels.archetypes import ArchetypesPanel

        return ArchetypesPanel(self._session, self._toolbox)

    def _make_layers(self) -> "LayersPanel":
        from doorsmith_editor.ui.panels.layers import LayersPanel

        return LayersPanel(self._session, self._toolbox)

    def _make_entities(self) -> "EntitiesPanel":
        from doorsmith_editor.ui.panels.entities import EntitiesPanel

        return EntitiesPanel(self._session)

    def _make_problems(self) -> "ProblemsPanel":
        from doorsmith_editor.ui.panels.problems import ProblemsPanel

        return ProblemsPanel(self._session)
