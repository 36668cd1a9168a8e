"""Actions: what rules, dialogue, brains and timelines can do. Each is known by its first key after `uid`."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from doorsmith.model.schema.base import (
    MAX_SIDE,
    PLAYER,
    SELF,
    Boolean,
    Colour,
    Condition,
    Count,
    DamageDealt,
    DisplayText,
    Facing,
    Formula,
    Identified,
    Integer,
    Label,
    Model,
    Name,
    Number,
    ProjectPath,
    RefersTo,
    Seconds,
    Side,
    SoundPath,
    Speed,
    Target,
    Volume,
)
from doorsmith.model.schema.icon import Icon

MAX_NESTING = 10
"""So that a file with the deepest stays within the depth of JSON that is read."""
_Offset = Annotated[Integer, Field(ge=-MAX_SIDE, le=MAX_SIDE)]
_SheetIndex = Annotated[Integer, Field(ge=0, le=1023)]


class SpawnAction(Identified):
    """Makes an entity in the current scene."""

    spawn: Annotated[Name, RefersTo("archetype")]
    """The archetype to make."""
    at: Annotated[Name | None, RefersTo("target")] = None
    """The place or entity to make it at. The scene's spawn if not given."""


class DestroyAction(Identified):
    """Ends an entity, with no death and no drops."""

    destroy: Target
    """The entity, or an archetype for all its instances."""


class TravelAction(Identified):
    """Takes the player to a scene."""

    travel: Annotated[Name, RefersTo("scene")]
    """The scene to go to."""
    at: Annotated[Name | None, RefersTo("target")] = None
    """Where the player comes out. That scene's spawn if not given."""


class GiveAction(Identified):
    """Gives the player an item."""

    give: Annotated[Name, RefersTo("item", writes=True)]
    """The item."""
    count: Count = 1
    """How many."""


class TakeAction(Identified):
    """Takes an item from the player."""

    take: Annotated[Name, RefersTo("item")]
    """The item."""
    count: Count = 1
    """How many, or as many as the player holds."""


class EquipAction(Identified):
    """Equips an item that the player holds."""

    equip: Annotated[Name, RefersTo("item")]
    """The item."""
    slot: Annotated[Name | None, RefersTo("action")] = None
    """The action of the slot to put it in. The first that takes it if not given."""


class LatchAction(Identified):
    """Sets a latch, which the game remembers in every scene."""

    latch: Annotated[Name, RefersTo("latch", writes=True)]
    """The latch."""
    to: Literal["on", "off", "opposite"] = "on"
    """What it becomes."""


class SetAction(Identified):
    """Sets a variable."""

    set: Annotated[Name, RefersTo("variable", writes=True)]
    """The variable."""
    to: Formula = "1"
    """An expression for its new value, such as var('score') + 1."""


class ActivateAction(Identified):
    """Switches an entity on or off. While off, it keeps its data but takes no part."""

    activate: Target
    """The entity, or an archetype for all its instances."""
    to: Literal["on", "off", "opposite"] = "on"
    """What it becomes."""


class SayAction(Identified):
    """Shows a line. In a timeline it waits to be read; elsewhere it shows for a moment while play goes on."""

    say: DisplayText
    """The words. An expression in braces shows its value."""
    speaker: Label | None = None
    """Who says them."""
    portrait: Icon | None = None
    """A picture beside the words."""


class SoundAction(Identified):
    """Plays a sound."""

    sound: Annotated[ProjectPath, RefersTo("sound")]
    """The file."""
    volume: Volume = 1.0
    """From 0 to 1."""


class TimelineAction(Identified):
    """Starts a timeline, unless it is running already."""

    timeline: Annotated[Name, RefersTo("timeline")]
    """One of this scene's timelines, or else one of the game's."""


class TimerAction(Identified):
    """Starts a timer, or starts it again. When it runs out it sends the event timer, in whatever scene."""

    timer: Annotated[Name, RefersTo("timer", writes=True)]
    """Its name, which the event carries as event.timer."""
    seconds: Seconds = 1.0
    """How long it runs. 0 stops it."""


class EmitAction(Identified):
    """Sends an event of your own, for rules and scripts to hear."""

    emit: Annotated[Name, RefersTo("event", writes=True)]
    """The event's name."""


class HurtAction(Identified):
    """Damages an entity that has health."""

    hurt: Target
    """The entity, or an archetype for all its instances."""
    amount: Count = 1
    """The damage, before armour."""
    kind: DamageDealt = None
    """The kind of damage, such as fire."""


class HealAction(Identified):
    """Gives health back."""

    heal: Target
    """The entity, or an archetype for all its instances."""
    amount: Count | None = None
    """How much. All of it if not given."""


class AttackAction(Identified):
    """Makes an entity use its attack."""

    attack: Target
    """The attacker."""
    towards: Target = PLAYER
    """What it aims at."""


class ShakeAction(Identified):
    """Shakes the view."""

    shake: Annotated[Number, Field(ge=0, le=8)]
    """How far, in tiles. It dies away."""
    seconds: Annotated[Number, Field(ge=0, le=60)] = 0.4
    """For how long."""


class RestartAction(Identified):
    """Builds the current scene anew, as for a puzzle that has gone wrong."""

    restart: Literal[True]
    """Always true."""


class SaveAction(Identified):
    """Saves the game."""

    save: Annotated[Name, RefersTo("slot")]
    """The slot. The menus offer auto, 1, 2 and 3."""


class WinAction(Identified):
    """Wins the game, as reaching the goal does. Play goes on."""

    win: Literal[True]
    """Always true."""


class ScreenAction(Identified):
    """Shows one of the game's screens."""

    screen: Literal["ending", "game over", "inventory", "map", "shop"]
    """Which one. It shows once any dialogue has ended."""
    of: Target = SELF
    """For a shop: the entity that has it."""


class FlashAction(Identified):
    """Covers the view with a colour, which fades away."""

    flash: Colour
    """The colour, as #rrggbb."""
    seconds: Annotated[Number, Field(ge=0, le=60)] = 0.3
    """How long it takes to fade."""


class MusicAction(Identified):
    """Plays music in place of the scene's and the game's own."""

    music: SoundPath
    """The file, or null for silence."""
    volume: Volume = 1.0
    """From 0 to 1."""
    lasts: Literal["until leaving", "until changed"] = "until leaving"
    """Whether it ends as the player leaves the scene, or goes on in others."""
    usual: Boolean = False
    """Whether to go back to the usual music instead."""


class AnimateAction(Identified):
    """Plays a clip of an entity's sprite, once."""

    animate: Target
    """The entity, or an archetype for all its instances."""
    clip: Annotated[Name, RefersTo("clip", of="animate")]
    """The clip's name."""


class TilesAction(Identified):
    """Changes the walls and the tiles in an area of the current scene."""

    tiles: tuple[_Offset, _Offset, Side, Side]
    """The area, in cells: left, top, width and height."""
    at: Annotated[Name | None, RefersTo("target")] = None
    """The place or entity from whose cell the area is counted. The scene's top left if not given."""
    walls: Literal["unchanged", "add", "remove"] = "unchanged"
    """What becomes of the walls there."""
    layer: Annotated[Name | None, RefersTo("layer")] = None
    """The layer to paint. No tile changes if not given."""
    tileset: Annotated[Name | None, RefersTo("tileset")] = None
    """The tileset to paint from. The layer is erased there if not given."""
    tile: tuple[_SheetIndex, _SheetIndex] = (0, 0)
    """The tile's column and row."""


class WaitStep(Identified):
    """Lets time pass before the actions that follow."""

    wait: Seconds
    """How many seconds."""


class MoveStep(Identified):
    """Walks an entity along a route, and waits for that. If it is held up, it is set down at the end."""

    move: Target
    """Who walks."""
    to: Target
    """The place to walk to, or the entity to walk up to."""
    speed: Annotated[Speed, Field(gt=0)] = 3.0
    """Tiles a second."""


class FaceStep(Identified):
    """Turns an entity."""

    face: Target
    """Who turns."""
    to: Facing = "south"
    """The way it then faces."""


class PanStep(Identified):
    """Moves the camera, and waits for that. It goes back to the player once the last action has run."""

    pan: Target
    """What to look at."""
    seconds: Seconds = 1.0
    """How long the move takes."""


class _Branching(Identified):
    @model_validator(mode="after")
    def _is_not_too_deep(self) -> Self:
        if _depth(self) > MAX_NESTING:
            raise ValueError(f"actions can be nested at most {MAX_NESTING} deep; move some into a routine")
        return self


def _depth(action: Model) -> int:
    if isinstance(action, IfAction):
        return 1 + max(map(_depth, action.then + action.else_), default=0)
    if isinstance(action, RandomAction):
        return 1 + max((_depth(each) for outcome in action.random for each in outcome.do), default=0)
    return 0


class IfAction(_Branching):
    """Runs one list of actions if a condition holds, and another if not."""

    if_: Condition = Field(alias="if")
    """An expression."""
    then: tuple["Action", ...] = ()
    """What happens if it is true."""
    else_: tuple["Action", ...] = Field(default=(), alias="else")
    """What happens if it is false."""


class Outcome(Model):
    """One thing that a random choice may do."""

    weight: Annotated[Integer, Field(ge=1, le=1000)] = 1
    """How likely it is, against the weights of the others."""
    do: tuple["Action", ...] = ()
    """What happens."""


class RandomAction(_Branching):
    """Runs one of several lists of actions, by chance. The same seed and the same play give the same choice."""

    random: tuple[Outcome, ...]
    """What may happen."""


class CallAction(Identified):
    """Runs one of the game's routines, and then goes on."""

    call: Annotated[Name, RefersTo("routine")]
    """The routine."""


class Routine(Model):
    """A shared list of actions. `@self` and `event` mean in it what they do where it is called."""

    do: tuple["Action", ...] = ()
    """The actions, in order."""


def key_of(kind: type[Model]) -> str:
    return next(info.alias or name for name, info in kind.model_fields.items() if name != "uid")


def one_of(kinds: dict[str, type[Model]], noun: str) -> Any:
    """The type of a field that holds any of these, told apart by their first keys."""

    def key(value: object) -> str | None:
        if isinstance(value, dict):
            return next((name for name in value if name in kinds), None)
        return key_of(type(value)) if isinstance(value, Model) else None

    members = [Annotated[kind, Tag(name)] for name, kind in kinds.items()]
    message = f"{noun} needs one of the keys {', '.join(map(repr, kinds))}"
    return Annotated[reduce(or_, members), Discriminator(key, "unknown_action", message)]


ACTIONS: dict[str, type[Model]] = {
    "spawn": SpawnAction,
    "destroy": DestroyAction,
    "travel": TravelAction,
    "give": GiveAction,
    "take": TakeAction,
    "equip": EquipAction,
    "latch": LatchAction,
    "set": SetAction,
    "activate": ActivateAction,
    "say": SayAction,
    "sound": SoundAction,
    "timeline": TimelineAction,
    "timer": TimerAction,
    "emit": EmitAction,
    "hurt": HurtAction,
    "heal": HealAction,
    "attack": AttackAction,
    "restart": RestartAction,
    "save": SaveAction,
    "win": WinAction,
    "screen": ScreenAction,
    "shake": ShakeAction,
    "flash": FlashAction,
    "music": MusicAction,
    "animate": AnimateAction,
    "tiles": TilesAction,
    "wait": WaitStep,
    "move": MoveStep,
    "face": FaceStep,
    "pan": PanStep,
    "if": IfAction,
    "random": RandomAction,
    "call": CallAction,
}

if TYPE_CHECKING:
    Action = Identified
else:
    Action = one_of(ACTIONS, "an action")
