"""The Inspector panel."""

from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from doorsmith.model.components.entity import Archetype
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.forms.form import Form
from doorsmith_editor.ui.forms.form_area import FormArea
from doorsmith_editor.ui.graph.wire_commands import selected_wire
from doorsmith_editor.ui.inspector.pages.entities import EntityPage, MultiSelectionPage, PlacePage
from doorsmith_editor.ui.inspector.pages.page import InspectorPage
from doorsmith_editor.ui.inspector.pages.project import ArchetypePage, GamePage, TilesetPage
from doorsmith_editor.ui.inspector.pages.scene import ScenePage, layer_heading
from doorsmith_editor.ui.inspector.pages.wire import WirePage
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import column, label, row, tooltip

_MOST_KEPT = 16


@dataclass(eq=False)
class _KeptForm:
    key: object
    page: InspectorPage
    form: Form


class Inspector(QWidget):
    """Shows the page for the selection, and changes its form when the page's structure changes.

    Making a form takes several frames, so the latest are kept, and rebound to any selection that needs the same rows.
    """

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
        heading = row(self._title, self._kind, margins=(8, 2, 10, 4))
        heading.setStretch(0, 1)
        self.setLayout(column(heading, self._scroll))
        self._page: InspectorPage | None = None
        """None while the selection has changed and the form has not followed."""
        self._key: object = None
        self._kept: list[_KeptForm] = []
        """The least recently shown first."""
        session.selection_changed.connect(self._show_selection)
        session.models_edited.connect(self._refresh)
        toolbox.changed.connect(self._refresh)

    def show_layer(self) -> None:
        """Scroll to the settings of the chosen layer, if the scene's page is showing."""
        scene = self._session.selection.source
        if isinstance(scene, SceneSource) and (layer := self._toolbox.state.layer_in(scene)):
            self._scroll.show_section(layer_heading(layer))

    def _show_selection(self) -> None:
        self._scroll.end_typing()
        self._page = None
        self._refresh()
        self._scroll.verticalScrollBar().setValue(0)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        if self._session.selection.wire and not isinstance(self._page, WirePage):
            self._page = None  # an undo may have brought the wire back
        page = self._page or _page_for(self._session, self._toolbox)
        key = page.reuse_key(), page.structure_key(), self._session.project_index.scripts.revision
        if page is self._page and key == self._key and (form := self._scroll.form):
            form.refresh()
        else:
            self._scroll.end_typing()
            page = self._change_form(_page_for(self._session, self._toolbox))
        self._title.setText(page.title)
        self._title.setToolTip(tooltip(page.title))
        self._kind.setText(page.kind)

    def _change_form(self, page: InspectorPage) -> InspectorPage:
        """Show a page, by rebinding a kept one if that has the same rows. Returns the page that is then showing."""
        self._key = key = page.reuse_key(), page.structure_key(), self._session.project_index.scripts.revision
        keep_old = any(each.form is self._scroll.form for each in self._kept)
        if kept := next((each for each in self._kept if each.key == key), None):
            self._kept.remove(kept)
            self._kept.append(kept)
            kept.page.rebind(page)
            self._page = kept.page
            self._scroll.show_again(kept.form, keep_old)
            return kept.page
        self._page = page
        form = self._scroll.rebuild(page.fill, keep_old)
        form.logic_requested.connect(self.logic_requested)
        if page.reuse_key() is not None:
            self._kept.append(_KeptForm(key, page, form))
        if len(self._kept) > _MOST_KEPT:
            self._kept.pop(0).form.deleteLater()
        return page


def _page_for(session: Session, toolbox: Toolbox) -> InspectorPage:
    source = session.selection.source
    names = session.selection.names
    if wire := selected_wire(session):
        return WirePage(session, wire)
    if isinstance(source, SceneSource):
        if len(names) != 1:
            return MultiSelectionPage(session, source) if names else ScenePage(session, source, toolbox)
        entity = source.entity(names[0])
        return EntityPage(session, source, entity) if entity else PlacePage(session, "Place", source, names[0])
    if isinstance(source.model, Archetype):
        return ArchetypePage(session, source)
    return TilesetPage(session, source) if isinstance(source.model, Tileset) else GamePage(session, "Game")
