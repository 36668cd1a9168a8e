"""Validating a snapshot from a file, before any of the running game is discarded for it."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, ValidationError, model_validator

from doorsmith.model.components.camera_zone import MAX_ZOOM, MIN_ZOOM
from doorsmith.model.components.entity import Placement
from doorsmith.model.game.settings import Transition
from doorsmith.model.schema.base import Boolean, Facing, Integer, Model
from doorsmith.scenes.registrations import RegistrationKind
from doorsmith.scenes.state import Data
from doorsmith.scenes.state_fields import Real, Tally, checked_state


def _check_encoded(value: Any) -> Any:
    """Raises `ValueError` for data that `ValueCodec.decode` cannot read."""
    match value:
        case {"$vec": [int() | float(), int() | float()]} | {"$entity": str() | None}:
            pass
        case {"$tile": [str(), int(), int(), int()]}:
            pass
        case {"$tuple": list(items)} | {"$set": list(items)} | list(items):
            for item in items:
                _check_encoded(item)
        case {"$dict": list(pairs)} if all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
            _check_encoded(pairs)
        case dict() if any(key.startswith("$") for key in value):
            raise ValueError("this is no value of a script's")
        case dict():
            _check_encoded(list(value.values()))
    return value


_Pair = tuple[Real, Real]
_RandomState = Annotated[str, Field(pattern="^splitmix64:[0-9a-f]{16}$")]
_Cell = Annotated[str, Field(pattern="^-?[0-9]{1,9},-?[0-9]{1,9}$")]
_Value = Annotated[Any, AfterValidator(_check_encoded)]
_Values = dict[str, _Value]
_Location = tuple[str, str | None]


class _Row(Model):
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, dict[str, Any] | None]
    """The changes to each component."""

    pos: _Pair = (0, 0)
    velocity: _Pair = (0, 0)
    facing: Facing = "south"
    active: Boolean = True
    parent: str | None = None
    props: _Value = None
    removed_props: tuple[str, ...] = ()
    notes: Annotated[dict[str, Any], AfterValidator(checked_state)] = Field(default_factory=dict)
    scripts: dict[str, _Values] = Field(default_factory=dict)
    components: dict[str, _Values] = Field(default_factory=dict)


class _EntitySnapshots(Model):
    rows: dict[str, _Row]
    dead: tuple[str, ...]
    spawned: tuple[Placement, ...]


class _Ground(Model):
    walls: dict[_Cell, Boolean] = Field(default_factory=dict)
    tiles: dict[str, dict[_Cell, tuple[str, Integer, Integer, Integer] | None]] = Field(default_factory=dict)


class _Stash(_EntitySnapshots):
    ground: _Ground = _Ground()
    random: _RandomState = "splitmix64:" + "0" * 16


class _Crossing(Model):
    share: Real
    velocity: _Pair
    climbing: Boolean


class _SceneChange(Model):
    scene: str
    at: str | None = None
    takes: str | None = None
    unlocks: str | None = None
    restart: Boolean = False
    look: Transition = Transition()
    reenter: Boolean = False
    crossing: _Crossing | None = None


class _CameraPan(Model):
    scene: str | None
    start: Tally
    ticks: Tally
    from_: _Pair = Field(alias="from")
    to: _Pair


_Members = tuple[tuple[str, str, Boolean], ...]


class _Frame(Model):
    members: _Members
    step: Tally
    branch: Tally
    skip: tuple[Tally, ...]


class _Member(Model):
    index: Tally
    members: _Members


class _Source(Model):
    owner: tuple[str, ...]
    path: tuple[str | _Member, ...]


class _Music(Model):
    file: str | None
    volume: Annotated[Real, Field(ge=0, le=1)]
    lasts: Boolean


class _TimelineCursor(Model):
    model_config = ConfigDict(extra="allow")

    name: str
    scene: str | None
    self: str | None
    at: _Pair | None
    step: Tally
    skip: tuple[Tally, ...] = ()
    camera: _CameraPan | None = None
    until: Tally = 0
    route: tuple[_Pair, ...] = ()
    ticks_left: Integer = 0
    inside: tuple[_Frame, ...] = ()
    source: _Source = _Source.model_construct(owner=(), path=())
    event: dict[str, Boolean | int | float | str] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _has_dependent_fields(self) -> Self:
        if (self.self and self.at is None) or (
            "route" in (given := self.model_fields_set) and "ticks_left" not in given
        ):
            raise ValueError("an actor has no position, or a route no time limit")
        return self


class _Page(Model):
    entity: str
    page: Tally


class _Line(Model):
    text: str
    speaker: str | None


class _Registration(Model):
    kind: RegistrationKind
    label: str
    order: Tally
    callback: Any
    event: str
    entity: Any
    wait: Tally


class _Script(Model):
    entity: dict[Literal["$entity"], str | None] = Field(default_factory=dict, min_length=1)
    key: str
    members: dict[str, Any] = Field(default_factory=dict)
    unchanged: dict[str, Literal["value", "object"]] = Field(default_factory=dict)
    registrations: tuple[_Registration, ...] = ()
    first: tuple[str, ...] = ()


class _Object(Model):
    type: str
    argument: Any = None
    items: tuple[Any, ...] = ()
    pairs: tuple[tuple[Any, Any], ...] = ()
    attributes: dict[str, Any] = Field(default_factory=dict)


class _ScriptMemory(Model):
    scripts: tuple[_Script, ...]
    calls: tuple[_Registration, ...]
    music: tuple[str | None, Real] | None
    camera: tuple[tuple[Real, Real] | None, Annotated[Real, Field(ge=MIN_ZOOM, le=MAX_ZOOM)] | None] | None = None
    objects: tuple[_Object, ...]
    edited: Boolean = False


class _Snapshot(Model):
    scene: str
    tick: Tally
    random: _RandomState
    inventory: dict[str, Tally]
    latches: tuple[str, ...]
    variables: _Values
    timers: tuple[tuple[Tally, str, _Values | None], ...]
    stashes: dict[str, _Stash]
    touching: tuple[str, ...]
    overlaps: tuple[tuple[str, str], ...]
    spawned: Tally
    won: Boolean
    pending: _SceneChange | None
    player: _EntitySnapshots
    systems: dict[str, _Values]
    timelines: tuple[_TimelineCursor, ...] = ()
    talk: _Page | _Line | None = None
    screen: Literal["ending", "game over", "inventory", "map"] | None = None
    shop: tuple[str, str] | None = None
    entrance: _Location | None = None
    checkpoint: _Location | None = None
    music: _Music | None = None
    equipped: dict[str, str] = Field(default_factory=dict)
    script_memory: _ScriptMemory | None = None


def first_invalid_path(snapshot: Data) -> str | None:
    """The dotted path of the snapshot's first invalid part, or None if it is valid."""
    try:
        _Snapshot.model_validate(snapshot)
    except ValidationError as error:
        return ".".join(map(str, error.errors()[0]["loc"]))
    return None
