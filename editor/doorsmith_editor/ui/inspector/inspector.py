"""The Inspector panel."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from doorsmith.model.components.entity import Archetype
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.forms.form_area import FormArea
from doorsmith_editor.ui.inspector.pages.entities import EntityPage, MultiSelectionPage, PlacePage
from doorsmith_editor.ui.inspector.pages.page import InspectorPage
from doorsmith_editor.ui.inspector.pages.project import ArchetypePage, GamePage, TilesetPage
from doorsmith_editor.ui.inspector.pages.scene import ScenePage, layer_heading
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import column, label, row


class Inspector(QWidget):
    """Shows the page for the selection, and rebuilds its form when the page's structure changes."""

    logic_requested = Signal(str)
    """Asks for a section of the selection's Logic tab."""

    def __init__(self, session: Session, toolbox: Toolbox) -> None:
        super().__init__()
        self._session = session
        self._toolbox = toolbox
        self._title = label("", "heading")
        self._kind = label("", "dim")
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._scroll = FormArea(session)
        heading = row(self._title, self._kind, margins=(10, 2, 10, 6))
        heading.setStretch(0, 1)
        self.setLayout(column(heading, self._scroll))
        self.setMinimumWidth(270)
        self._show_selection()
        session.selection_changed.connect(self._show_selection)
        session.edit_finished.connect(self._refresh)
        toolbox.changed.connect(self._refresh)

    def show_layer(self) -> None:
        """Scroll to the settings of the chosen layer, if the scene's page is showing."""
        scene = self._session.selection.source
        if isinstance(scene, SceneSource) and (layer := self._toolbox.state.layer_in(scene)):
            self._scroll.show_section(layer_heading(layer))

    def _show_selection(self) -> None:
        self._page = _page_for(self._session, self._toolbox)
        self._rebuild()
        self._scroll.verticalScrollBar().setValue(0)

    def _refresh(self) -> None:
        if self._current_structure_key() != self._structure_key:
            self._rebuild()
        else:
            self._title.setText(self._page.title)
            self._form.refresh()

    def _current_structure_key(self) -> object:
        return self._page.structure_key(), self._session.project_index.scripts.revision

    def _rebuild(self) -> None:
        self._structure_key = self._current_structure_key()
        self._form = self._scroll.rebuild(self._page.fill)
        self._form.logic_requested.connect(self.logic_requested)
        self._title.setText(self._page.title)
        self._kind.setText(self._page.kind)


def _page_for(session: Session, toolbox: Toolbox) -> InspectorPage:
    source = session.selection.source
    names = session.selection.names
    if isinstance(source, SceneSource):
        if len(names) != 1:
            return MultiSelectionPage(session, source) if names else ScenePage(session, source, toolbox)
        entity = source.entity(names[0])
        return EntityPage(session, source, entity) if entity else PlacePage(session, "Place", source, names[0])
    if isinstance(source.model, Archetype):
        return ArchetypePage(session, source)
    return TilesetPage(session, source) if isinstance(source.model, Tileset) else GamePage(session, "Game")
