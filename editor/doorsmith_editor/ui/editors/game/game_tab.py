"""The Game tab."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from doorsmith.model.game.interface import Screens
from doorsmith.model.game.settings import GameModel
from doorsmith_editor.project.edits.scene_edits import set_game
from doorsmith_editor.ui.editors.game.budget import BudgetEditor
from doorsmith_editor.ui.editors.game.hud_preview import HudPreview
from doorsmith_editor.ui.editors.game.include_list import IncludeEditor
from doorsmith_editor.ui.editors.game.kit_menu import KitMenu
from doorsmith_editor.ui.editors.game.map_preview import MapPreview
from doorsmith_editor.ui.editors.game.scene_list import SceneList
from doorsmith_editor.ui.editors.game.transition_preview import TransitionPreview
from doorsmith_editor.ui.editors.skin.previewed_editor import PreviewedEditor
from doorsmith_editor.ui.editors.skin.skin_editor import SkinEditor
from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.forms.model_editor import ModelEditor
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.forms.sections_page import Section, SectionsPage, field_section
from doorsmith_editor.ui.state.game_sections import GENERAL_FIELDS, SECTIONS
from doorsmith_editor.ui.state.session import Session

_CARDS = {"title": "Title", "ending": "Ending", "game_over": "Game over"}
"""The fields of `Screens` that the Title section edits, and the screen that previews each."""
_SWITCHES = [field for field in Screens.model_fields if field not in _CARDS]


class GameTab(SectionsPage):
    """Edits the settings that apply to every scene, a section at a time."""

    def __init__(self, session: Session) -> None:
        scope = FieldScope(session)
        game = session.project.game
        general = Section(
            "general",
            "General",
            "cog-outline",
            "What the game is called, who is played, and what wins it.",
            partial(ModelEditor, scope, GameModel, GENERAL_FIELDS),
            lambda: game.model,
            lambda model: set_game(session.document, model, "Edit the game"),
        )
        special: dict[str, Callable[[], FieldEditor]] = {
            "scenes": partial(SceneList, session),
            "budget": partial(BudgetEditor, scope),
            "include": partial(IncludeEditor, session),
            "screens": partial(ModelEditor, scope, Screens, _SWITCHES),
        }
        sections = [field_section(scope, game, *section) for section in SECTIONS]
        sections = [replace(section, build=special.get(section.key, section.build)) for section in sections]
        screens = next(section for section in sections if section.key == "screens")
        after_screens = sections.index(screens) + 1
        sections[after_screens:after_screens] = [
            replace(screens, key="title", title="Title", icon="image-text", build=self._title_editor, fills=True),
            replace(general, key="skin", title="Skin", icon="palette-outline", build=self._skin_editor, fills=True),
        ]
        super().__init__(session, [general, *sections])

    @property
    def title(self) -> str:
        return "Game"

    def previews(self, key: str) -> list[QWidget]:
        if key == "transition":
            return [TransitionPreview(self.session)]
        if key == "screens":
            return [MapPreview(self.session)]
        if key == "items":
            return [KitMenu(self.session)]
        return [HudPreview(self.session)] if key == "hud" else []

    def show_section(self, key: str, member: str = "") -> None:
        if key == "screens" and member in _CARDS:
            key = "title"
        super().show_section("general" if key in GENERAL_FIELDS else key, member)

    def _title_editor(self) -> FieldEditor:
        form = ModelEditor(FieldScope(self.session), Screens, tuple(_CARDS))
        return PreviewedEditor(self.session, tuple(_CARDS.values()), form)

    def _skin_editor(self) -> FieldEditor:
        screens = ("Dialogue", "HUD", "Menu", "Shop", "Inventory", "Title")
        return PreviewedEditor(self.session, screens, SkinEditor(FieldScope(self.session)))
