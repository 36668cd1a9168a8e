"""The inspector's pages for the game, an archetype and a tileset."""

from collections.abc import Hashable
from functools import partial

from doorsmith.model.components.entity import Archetype
from doorsmith.model.game.settings import GameModel, Transition
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.sources import Source
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.document.titles import archetype_title
from doorsmith_editor.project.edits.notes_edits import archetype_folders, folder_of, set_folder
from doorsmith_editor.project.edits.scene_edits import set_game
from doorsmith_editor.ui.forms.fields.folder import FolderEditor
from doorsmith_editor.ui.forms.form import Form
from doorsmith_editor.ui.forms.form_row import Binding
from doorsmith_editor.ui.inspector.generator.section import add_game_world
from doorsmith_editor.ui.inspector.pages.page import InspectorPage, add_logic
from doorsmith_editor.ui.inspector.sections.components import ComponentSections
from doorsmith_editor.ui.inspector.sections.scripts import add_systems
from doorsmith_editor.ui.state.component_owner import archetype_owner
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import label


class GamePage(InspectorPage):
    """The page for the game's settings."""

    @property
    def title(self) -> str:
        return self._game().name

    def fill(self, form: Form) -> None:
        store = partial(set_game, self.document)
        self.add_fields(form, self._game, store, "name player goal tile_size")

        def store_transition(transition: Transition, label: str, merge: Hashable) -> None:
            store(self._game().changed(transition=transition), label, merge)

        add_logic(form, self.session.project.game)
        add_game_world(self.session, form)
        form.add_section("Transition", Transition.__doc__ or "")
        self.add_fields(form, lambda: self._game().transition, store_transition, " ".join(Transition.model_fields))
        add_systems(self.session, form, self.session.project.game, ("WorldSystem", "SceneSystem"))

    def structure_key(self) -> object:
        return self._game().systems

    def _game(self) -> GameModel:
        return self.session.project.game.model


class ArchetypePage(InspectorPage):
    """The page for an archetype and its components."""

    def __init__(self, session: Session, source: Source[Archetype]) -> None:
        super().__init__(session, "Archetype")
        self._source = source
        self._owner = archetype_owner(session, source)

    @property
    def title(self) -> str:
        return archetype_title(self._source.model.id)

    def structure_key(self) -> object:
        return self._owner.structure_key()

    def fill(self, form: Form) -> None:
        form.add_wide(label("A change here reaches every instance.", "dim", wrap=True))
        self.add_own_fields(form)
        ComponentSections(self.session, form, self._owner).add_all()

    def add_own_fields(self, form: Form) -> None:
        self.add_fields(form, lambda: self._source.model, self._store, "extends")
        folders = FolderEditor(partial(archetype_folders, self.session.project))
        folder = Binding(lambda: folder_of(self._source.model), partial(set_folder, self.document, self._source))
        form.add_row("folder", "Folder", folders, folder, "Its folder in the Archetypes panel.")

    def _store(self, model: Archetype, label: str, merge: Hashable) -> None:
        with self.document.history.step(label):
            self.document.set_model(self._source, model, label, merge)
            error = self.session.project.catalogue().errors.get(model.id)
            if error and error.code == "archetype-cycle":
                raise EditError(f"An archetype cannot extend itself: {error}.")


class TilesetPage(InspectorPage):
    """The page for a tileset's image and grid."""

    def __init__(self, session: Session, source: Source[Tileset]) -> None:
        super().__init__(session, "Tileset")
        self._source = source

    @property
    def title(self) -> str:
        return self._source.model.title

    def fill(self, form: Form) -> None:
        store = partial(self.document.set_model, self._source)
        self.add_fields(form, lambda: self._source.model, store, "name image tile_size margin spacing offset")
