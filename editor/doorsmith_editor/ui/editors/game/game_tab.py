"""The Game tab: all that holds in every scene."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from doorsmith.model.game.settings import GameModel
from doorsmith_editor.project.edits.scene_edits import set_game
from doorsmith_editor.ui.editors.game.budget import BudgetEditor
from doorsmith_editor.ui.editors.game.hud_preview import HudPreview
from doorsmith_editor.ui.editors.game.include_list import IncludeEditor
from doorsmith_editor.ui.editors.game.scene_list import SceneList
from doorsmith_editor.ui.editors.game.transition_preview import TransitionPreview
from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.forms.model_editor import ModelEditor
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.forms.sections_page import Section, SectionsPage, field_section
from doorsmith_editor.ui.state.session import Session

_GENERAL = ("name", "player", "goal", "seed", "tile_size")
_SECTIONS = (
    ("scenes", "Scenes", "map-outline", "Only these are played and exported. The game starts in the first."),
    ("items", "Items", "bag-personal-outline", "What the player can hold. Declare one to give it a title and an icon."),
    (
        "latches",
        "Latches",
        "toggle-switch-outline",
        "Facts that are on or off. The game remembers them in every scene.",
    ),
    ("variables", "Variables", "variable", "Numbers, switches and texts that the game remembers."),
    ("rules", "Rules", "lightning-bolt-outline", "These hold in every scene."),
    (
        "timelines",
        "Timelines",
        "movie-open-outline",
        "Cutscenes for any scene. They go on through doors. A rule's action starts one.",
    ),
    ("hud", "HUD", "heart-half-full", "What is drawn over the scene."),
    ("screens", "Screens", "card-text-outline", "The title, the pause menu and the endings."),
    ("display", "Display", "monitor", "The game's picture."),
    ("transition", "Transition", "transition", "What a change of scene looks like."),
    ("keys", "Keys", "keyboard-outline", "Click Add a key, then press it. Click a key to remove it."),
    ("music", "Music", "music-note", "The first track whose condition holds plays, in place of the scene's music."),
    ("respawn", "Respawn", "flag-outline", "What follows the player's death."),
    ("budget", "Budget", "gauge", "Limits to design within. Going over one is an error, listed under Problems."),
    (
        "include",
        "Include",
        "export",
        "What to export even though the game and its scripts do not use it.",
    ),
)
GAME_FIELDS = (*_GENERAL, *(section[0] for section in _SECTIONS))


class GameTab(SectionsPage):
    def __init__(self, session: Session) -> None:
        scope, game = FieldScope(session), session.project.game
        general = Section(
            "general",
            "General",
            "cog-outline",
            "What the game is called, who is played, and what wins it.",
            partial(ModelEditor, scope, GameModel, _GENERAL),
            lambda: game.model,
            lambda model: set_game(session.document, model, "Edit the game"),
        )
        special: dict[str, Callable[[], FieldEditor]] = {
            "scenes": partial(SceneList, session),
            "budget": partial(BudgetEditor, scope),
            "include": partial(IncludeEditor, session),
        }
        sections = [field_section(scope, game, *section) for section in _SECTIONS]
        sections = [replace(section, build=special.get(section.key, section.build)) for section in sections]
        super().__init__(session, [general, *sections])

    @property
    def title(self) -> str:
        return "Game"

    def previews(self, key: str) -> list[QWidget]:
        if key == "transition":
            return [TransitionPreview(self.session)]
        return [HudPreview(self.session)] if key == "hud" else []

    def show_section(self, key: str, member: str = "") -> None:
        super().show_section("general" if key in _GENERAL else key, member)
