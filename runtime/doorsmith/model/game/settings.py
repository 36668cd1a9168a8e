"""game.json: the settings of the whole game."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Discriminator, Field, Tag

from doorsmith.core.input import BUILT_IN_ACTIONS, DIRECTION_ACTIONS
from doorsmith.core.texts import named, tr
from doorsmith.model.game.camera_settings import CameraSettings
from doorsmith.model.game.declarations import Item, Latch, Slot, Variable
from doorsmith.model.game.editor_notes import GameNotes
from doorsmith.model.game.input_actions import ActionInfo, ActionName, ButtonMap, InputAction, InputMap
from doorsmith.model.game.interface import Display, Hud, Respawn, Screens, Track
from doorsmith.model.game.skin import Skin
from doorsmith.model.logic.actions import Routine
from doorsmith.model.logic.rules import Rule
from doorsmith.model.logic.timeline import Timeline
from doorsmith.model.map.generator_settings import WorldSettings
from doorsmith.model.map.layers import ProjectLayer
from doorsmith.model.schema.base import (
    Condition,
    FileModel,
    ImagePath,
    Integer,
    Model,
    Name,
    ProjectPath,
    RefersTo,
    TileSide,
    UidText,
)

FadeLength = Annotated[Integer, Field(ge=0, le=10_000)]
Limit = Annotated[Integer, Field(ge=0)]
LANGUAGE_CODE = "[a-z]{2,3}([_@-][A-Za-z0-9]{2,12}){0,3}"
LanguageCode = Annotated[str, Field(pattern=f"^{LANGUAGE_CODE}$")]

_ACTION_TITLES: dict[str, str] = {
    title.lower(): title
    for title in (
        tr("Up", "action"), tr("Down", "action"), tr("Left", "action"), tr("Right", "action"),
        tr("Use", "action"), tr("Jump", "action"), tr("Attack", "action"), tr("Menu", "action"), tr("Dash", "action"),
    )
}  # fmt: skip
_SCREEN_TITLES = {"inventory": tr("Inventory", "action"), "map": tr("Map", "action")}


class Transition(Model):
    """What a change of scene looks like."""

    fade_out_ms: FadeLength = 300
    """How long the old scene takes to fade to black."""
    fade_in_ms: FadeLength = 300
    """How long the new scene takes to appear."""
    overlay_ms: FadeLength = 300
    """The least time that the loading overlay shows, so that it does not flash."""
    text: Annotated[str, RefersTo("text", one_line=True)] = "Loading"
    """The words on the loading overlay."""
    image: ImagePath = None
    """A picture for the loading overlay."""


class Limits(Model):
    """Limits to design within. One that is not given does not apply."""

    banks: Limit | None = None
    """The number of banks."""
    bank_bytes: Limit | None = None
    """The size of all banks together."""
    texture_size: tuple[Limit, Limit] | None = None
    """Width and height of the sheet that each bank's images must pack into."""
    sound_bytes: Limit | None = None
    """The size of each bank's sounds."""
    fixed_pool: bool = False
    """Whether a spawn past the manifest's pool is refused."""


Budget = Annotated[
    Annotated[Literal["desktop", "psx"], Tag("<name>")] | Annotated[Limits, Tag("<limits>")],
    Discriminator(lambda value: "<name>" if isinstance(value, str) else "<limits>"),
]


class GameModel(FileModel):
    """The game's settings."""

    model_config = ConfigDict(title="Game")

    id: Annotated[str, Field(pattern="^[a-z0-9_-]{1,64}$")] | None = None
    """Names the folder of players' saves, so keep it for good. Change it only in a copy that is to be another game."""
    saved_as: str | None = None
    """The game's name when it was given its id. Saves that players made before that are found by it."""
    saved_with: dict[str, tuple[Name, ...]] | None = None
    """The `item` and `latch` names that it declared then. Any other gets its first value in those saves."""
    name: str = "Untitled"
    """The game's title."""
    language: LanguageCode = "en"
    """The [language](languages.md) that the game's own words are written in."""
    language_fonts: dict[LanguageCode, Annotated[ProjectPath, RefersTo("font")]] = {}
    """For a language, by its code, a font that takes the place of the game's own."""
    seed: Integer = 0
    """The root of all that is random."""
    tile_size: TileSide = 16
    """Pixels a tile."""
    player: Annotated[Name | None, RefersTo("archetype")] = None
    """The archetype of the player."""
    scenes: tuple[ProjectPath, ...] = ()
    """The registered scenes' files. The first is the startup scene."""
    world: WorldSettings | None = None
    """Generator settings for scenes that have no ground of their own."""
    layers: Annotated[tuple[ProjectLayer, ...], Field(max_length=64)] = ()
    """Tile layers that every scene has, the lowest first. A scene may add its own."""
    goal: Condition = None
    """An expression that is true once the game is won."""
    transition: Transition = Field(default_factory=Transition)
    budget: Budget = "desktop"
    """The limits that the game must fit."""
    systems: tuple[ProjectPath, ...] = ()
    """Systems, as in scripts/score.py:Score, run in this order."""
    rules: tuple[Rule, ...] = ()
    """Rules that hold in every scene."""
    timelines: dict[Name, Timeline] = {}
    """Timelines that can run in any scene, and go on through doors."""
    routines: dict[Name, Routine] = {}
    """Shared lists of actions, which the `call` action runs."""
    items: dict[Name, Item] = {}
    """The declared items."""
    slots: Annotated[tuple[Slot, ...], Field(max_length=8)] = ()
    """The input actions to which [items are equipped](items.md#equipping)."""
    latches: dict[Name, Latch] = {}
    """The declared latches."""
    variables: dict[Name, Variable] = {}
    """The declared variables."""
    respawn: Respawn = Field(default_factory=Respawn)
    hud: Hud = Field(default_factory=Hud)
    screens: Screens = Field(default_factory=Screens)
    display: Display = Field(default_factory=Display)
    skin: Skin | None = None
    """The [look](skins.md) of the menus, dialogue and HUD. Plain dark boxes if not given."""
    camera: CameraSettings = Field(default_factory=CameraSettings)
    keys: InputMap = Field(default_factory=InputMap)
    buttons: ButtonMap = Field(default_factory=ButtonMap)
    actions: Annotated[dict[ActionName, InputAction], Field(max_length=64)] = {}
    """The game's own [input actions](input.md), by name: lower-case letters, digits and `_`, starting with a letter."""
    music: tuple[Track, ...] = ()
    """The first of these whose condition holds plays, in place of the scene's music."""
    include: tuple[ProjectPath, ...] = ()
    """Assets, scripts, archetypes and tilesets to export even if unused: files or folders. `*` matches any text."""
    uids: dict[Literal["archetype", "item", "latch", "variable", "timeline"], dict[Name, UidText]] = {}
    """The [identities](#identities) of those that have been renamed."""
    editor: GameNotes | None = None

    def declared(self) -> dict[str, tuple[str, ...]]:
        """The names of the declared items and latches, by kind."""
        return {"item": tuple(self.items), "latch": tuple(self.latches)}

    def input_actions(self) -> dict[str, ActionInfo]:
        """All of the game's actions by name: the built-in ones, then its own."""
        actions = {}
        for name in BUILT_IN_ACTIONS:
            keys, buttons = getattr(self.keys, name), getattr(self.buttons, name)
            actions[name] = ActionInfo(name, _ACTION_TITLES[name], keys, buttons, name not in DIRECTION_ACTIONS)
        for name, action in self.actions.items():
            title = named(action.title or _SCREEN_TITLES.get(name) or name.replace("_", " ").capitalize(), "action")
            actions[name] = ActionInfo(name, title, action.keys, action.buttons, action.touch)
        return actions

    def item_title(self, item: str) -> str:
        return (self.items[item].title if item in self.items else None) or item

    @property
    def has_map(self) -> bool:
        return self.screens.map or self.hud.minimap

    @property
    def limits(self) -> Limits:
        if self.budget == "psx":
            return Limits(
                banks=16, bank_bytes=2 << 20, texture_size=(1024, 512), sound_bytes=512 << 10, fixed_pool=True
            )
        return Limits() if self.budget == "desktop" else self.budget
