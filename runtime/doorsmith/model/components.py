"""Components, archetypes and placed entities."""

from bisect import bisect_right
from itertools import accumulate
from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue

from doorsmith.model.base import (
    Colour,
    Condition,
    Count,
    Facing,
    FileModel,
    ImagePath,
    ItemGiven,
    ItemNeeded,
    Length,
    Model,
    Name,
    Names,
    Number,
    Pixels,
    Point,
    ProjectPath,
    SoundPath,
    Switch,
    Trigger,
    UidText,
    Volume,
    Whole,
    Words,
)
from doorsmith.model.brain import Brain
from doorsmith.model.danger import Attack, Checkpoint, Harm, Health, Walker
from doorsmith.model.dialogue import Dialogue
from doorsmith.model.fields import FieldDefinition, with_defaults
from doorsmith.model.rules import Rule
from doorsmith.model.things import Chest, Follow, Harvest, Lever, Plate, Prompt, Pushable


class Body(Model):
    """A box that collides."""

    size: tuple[Length, Length] = (1.0, 1.0)
    """Width and height, in tiles."""
    solid: Switch = True
    """Whether it blocks other solid bodies, and is blocked by them."""
    trigger: Switch = False
    """A trigger blocks nothing, and tells its scripts of the bodies that enter it."""
    layer: Name = "default"
    """The collision layer that it is on."""
    mask: tuple[Name, ...] | None = None
    """The layers that stop it, or that it notices as a trigger; "walls" is one. All of them if not given."""
    falls: Switch = False
    """Whether gravity pulls it in a platformer scene. The player always falls."""


FrameTime = Annotated[Whole, Field(ge=1, le=60_000)]


class Clip(Model):
    """An animation."""

    frames: Annotated[tuple[tuple[Pixels, Pixels], ...], Field(min_length=1)]
    """Column and row of each frame, in an image cut into frames the size of the sprite's rect."""
    ms: FrameTime = 150
    """How long each frame shows."""
    times: tuple[FrameTime | None, ...] = ()
    """Frames' own times, in order. One that is null, or past the end of this list, shows for `ms`."""

    def frame_times(self) -> list[int]:
        own = self.times[: len(self.frames)]
        return [time or self.ms for time in own] + [self.ms] * (len(self.frames) - len(own))

    @property
    def length_ms(self) -> int:
        return sum(self.frame_times())

    def frame_at(self, time_ms: int) -> tuple[int, int]:
        """It goes round and round."""
        ends = list(accumulate(self.frame_times()))
        return self.frames[bisect_right(ends, time_ms % ends[-1])]


class Sprite(Model):
    """A picture, centred on the entity."""

    image: ImagePath = None
    """The image file, inside the project. With none, only the editor shows the entity."""
    rect: tuple[Pixels, Pixels, Pixels, Pixels] | None = None
    """The part to draw: x, y, width and height in pixels. The whole image if not given."""
    size: tuple[Length, Length] | None = None
    """Width and height in tiles. If not given, the rect at the game's tile size."""
    offset: Point = (0.0, 0.0)
    """From the entity's centre to the picture's, in tiles."""
    flip: Literal["none", "x", "y", "both"] = "none"
    """Mirrors the picture."""
    flat: Switch = False
    """Lies on the ground, under all that stands on it."""
    clips: dict[Name, Clip] = {}
    """Animations by name: idle, walk, jump, fall, climb, attack, hurt and die, each also by facing, as walk_east."""


class Door(Model):
    """Leads to a scene."""

    to: Annotated[Name | None, Names("scene")] = None
    """The scene that it leads to."""
    at: Annotated[Name | None, Names("target")] = None
    """Where the player comes out: a place, an entity or an archetype. That scene's spawn if not given."""
    on: Trigger = "use"
    """Whether the player uses it, or only has to touch it."""
    needs: ItemNeeded = None
    """It opens only while the player holds this item."""
    consumes: Switch = False
    """The first passage takes one of the item, and the door stays unlocked."""
    lock: Annotated[Name | None, Names("lock")] = None
    """Doors with the same lock name are unlocked together."""
    when: Condition = None
    """It opens only while this expression is true."""
    locked_text: Words | None = None
    """What the player is told when it stays shut. If not given, they are told what it needs."""
    sound: SoundPath = None
    """Played as it opens."""
    edge: Facing | None = None
    """The side of the scene that it lies along. From one such door to another, the player keeps position and speed."""


class Pickup(Model):
    """Gives an item, and is gone."""

    item: ItemGiven = None
    """The item that it gives."""
    count: Count = 1
    """How many it gives."""
    on: Trigger = "use"
    """Whether the player uses it, or only has to touch it."""
    sound: SoundPath = None
    """Played as it is taken."""


class Light(Model):
    """Brightens a scene whose ambient light is dim."""

    radius: Annotated[Number, Field(gt=0, le=64)] = 4.0
    """How far it reaches, in tiles."""
    color: Colour = "#ffd9a0"
    """Its colour, as #rrggbb."""
    flicker: Annotated[Number, Field(ge=0, le=1)] = 0.0
    """How much it wavers, from 0 to 1."""


class Particles(Model):
    """Sends out specks. They are only for show."""

    rate: Annotated[Number, Field(ge=0, le=1000)] = 10.0
    """How many a second."""
    life: Annotated[Number, Field(gt=0, le=60)] = 1.0
    """How many seconds each lasts."""
    speed: Annotated[Number, Field(ge=0, le=100)] = 1.0
    """Tiles a second."""
    direction: Annotated[Number, Field(ge=-360, le=360)] = 0.0
    """Degrees clockwise from north."""
    spread: Annotated[Number, Field(ge=0, le=360)] = 360.0
    """The width of the fan, in degrees."""
    gravity: Annotated[Number, Field(ge=-100, le=100)] = 0.0
    """Their pull downwards, in tiles a second each second."""
    size: Annotated[Number, Field(gt=0, le=4)] = 0.125
    """Their width, in tiles."""
    color: Colour = "#ffffff"
    """Their colour, as #rrggbb."""


class Sound(Model):
    """Plays from when the entity becomes active until it no longer is."""

    file: SoundPath = None
    """A WAV, Ogg, MP3 or FLAC file, inside the project."""
    volume: Volume = 1.0
    """From 0 to 1."""
    loop: Switch = True
    """Whether it repeats."""


class Script(Model):
    """A Behaviour attached to an entity."""

    class_: ProjectPath = Field(alias="class")
    """The file and the class, as in scripts/rat.py:Rat."""
    props: dict[str, JsonValue] = {}
    """Values for the class's annotated fields."""


class Components(Model):
    """What an entity is made of. A component that is left out is inherited; null removes it."""

    body: Body | None = None
    sprite: Sprite | None = None
    door: Door | None = None
    pickup: Pickup | None = None
    light: Light | None = None
    particles: Particles | None = None
    sound: Sound | None = None
    walker: Walker | None = None
    brain: Brain | None = None
    dialogue: Dialogue | None = None
    harvest: Harvest | None = None
    chest: Chest | None = None
    switch: Lever | None = None
    plate: Plate | None = None
    pushable: Pushable | None = None
    follow: Follow | None = None
    prompt: Prompt | None = None
    health: Health | None = None
    harm: Harm | None = None
    attack: Attack | None = None
    checkpoint: Checkpoint | None = None
    rules: tuple[Rule, ...] | None = None
    """The entity's own rules. In them, @self is the entity."""
    fields: dict[Name, FieldDefinition] | None = None
    """The types and defaults of the designer's own fields. They add to those that are inherited."""
    props: dict[str, JsonValue] | None = None
    """The values of the designer's own fields."""
    scripts: tuple[Script, ...] | None = None
    children: "tuple[Placement, ...] | None" = None
    """Entities that move, switch and end with this one. Their positions count from its centre."""

    def all_props(self) -> dict[str, JsonValue]:
        """With the default of each field that is not set."""
        return with_defaults(self.fields, self.props)

    def over(self, base: "Components") -> "Components":
        """These components laid over `base`, field by field."""
        if not self.model_fields_set:
            return base
        merged: dict[str, Any] = {}
        for name in self.model_fields_set:
            upper, lower = getattr(self, name), getattr(base, name)
            if isinstance(upper, Model) and lower is not None:
                merged[name] = lower.model_copy(update={key: getattr(upper, key) for key in upper.model_fields_set})
            elif isinstance(upper, dict) and lower is not None:
                merged[name] = lower | upper
            else:
                merged[name] = upper
        return base.model_copy(update=merged)


class Archetype(FileModel):
    """A kind of entity."""

    id: Name
    """Unique in the game."""
    extends: Annotated[Name | None, Names("archetype")] = None
    """The archetype whose components this one starts from."""
    components: Components = Field(default_factory=Components)


class Placement(Model):
    """An entity as a scene's file lists it."""

    id: Name
    """Unique in its scene."""
    uid: UidText | None = None
    """Its [identity](#identities), which the editor writes when it is renamed or given another parent or scene."""
    archetype: Annotated[Name | None, Names("archetype")] = None
    """The archetype whose components it starts from."""
    pos: Point
    """Its centre, in tiles from the top left."""
    anchor: Annotated[Name | None, Names("place")] = None
    """A place that it follows. Its pos then counts from that place."""
    facing: Facing = "south"
    """The way it faces. A player who arrives at it comes out on this side."""
    active: Switch = True
    """If not, it is there but takes no part until a script switches it on."""
    components: Components = Components.model_construct()


COMPONENTS: dict[str, type[Model]] = {
    "door": Door,
    "pickup": Pickup,
    "dialogue": Dialogue,
    "brain": Brain,
    "harvest": Harvest,
    "chest": Chest,
    "switch": Lever,
    "plate": Plate,
    "follow": Follow,
    "pushable": Pushable,
    "checkpoint": Checkpoint,
    "health": Health,
    "harm": Harm,
    "attack": Attack,
    "walker": Walker,
    "prompt": Prompt,
    "body": Body,
    "sprite": Sprite,
    "light": Light,
    "particles": Particles,
    "sound": Sound,
}
"""The components that are models, by key."""
