"""The set of components that an entity has, archetypes, and placed entities."""

from typing import Annotated, Any

from pydantic import Field, JsonValue

from doorsmith.model.components.abilities import Abilities
from doorsmith.model.components.brain import Brain
from doorsmith.model.components.camera_zone import CameraZone
from doorsmith.model.components.combat import Attack, Blast, Checkpoint, Harm, Health, Projectile
from doorsmith.model.components.dialogue import Dialogue
from doorsmith.model.components.door import Door
from doorsmith.model.components.effects import Light, Particles, Sound
from doorsmith.model.components.items import Chest, Harvest, Liftable, Pickup
from doorsmith.model.components.keeps import Keeps
from doorsmith.model.components.movement import Body, Walker
from doorsmith.model.components.path import DrawnPath
from doorsmith.model.components.platforms import Crumble, Mover, Spring
from doorsmith.model.components.prompt import Prompt
from doorsmith.model.components.script import Script
from doorsmith.model.components.shop import Shop
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.components.switches import Follow, Lever, Plate, Pushable
from doorsmith.model.components.tags import Tags
from doorsmith.model.logic.rules import Rule
from doorsmith.model.schema.base import Boolean, Facing, FileModel, Model, Name, Point, RefersTo, UidText
from doorsmith.model.schema.custom_fields import FieldDefinition, with_defaults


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
    abilities: Abilities | None = None
    path: DrawnPath | None = None
    mover: Mover | None = None
    spring: Spring | None = None
    crumble: Crumble | None = None
    brain: Brain | None = None
    dialogue: Dialogue | None = None
    shop: Shop | None = None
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
    projectile: Projectile | None = None
    blast: Blast | None = None
    liftable: Liftable | None = None
    tags: Tags | None = None
    keeps: Keeps | None = None
    camera_zone: CameraZone | None = None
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
                merged[name] = lower.overridden_by(upper)
            elif isinstance(upper, dict) and lower is not None:
                merged[name] = lower | upper
            else:
                merged[name] = upper
        return base.model_copy(update=merged)


class ArchetypeNotes(Model):
    """What only the editor reads of an archetype. It is left out of exports."""

    folder: Name | None = None
    """The folder that it is in, in the Archetypes panel."""


class Archetype(FileModel):
    """A kind of entity."""

    id: Name
    """Unique in the game."""
    extends: Annotated[Name | None, RefersTo("archetype")] = None
    """The archetype whose components this one starts from."""
    components: Components = Field(default_factory=Components)
    editor: ArchetypeNotes | None = None
    """What only the editor reads."""


class EntityNotes(Model):
    """What only the editor reads of an entity. It is left out of exports."""

    name: Name | None = None
    """What the editor calls it. If not given, it has [a default](editor.md#names)."""
    shuffle: Boolean = False
    """Whether a [shuffle](shuffle.md) may move the item of this pickup or chest, and put another here."""


class Placement(Model):
    """An entity as a scene's file lists it."""

    id: Name
    """Unique in its scene."""
    uid: UidText | None = None
    """Its [identity](#identities), which the editor writes when it is renamed or given another parent or scene."""
    archetype: Annotated[Name | None, RefersTo("archetype")] = None
    """The archetype whose components it starts from."""
    pos: Point
    """Its centre, in tiles from the top left."""
    anchor: Annotated[Name | None, RefersTo("place")] = None
    """A place that it follows. Its pos then counts from that place."""
    facing: Facing = "south"
    """The way it faces. A player who arrives at it comes out on this side."""
    active: Boolean = True
    """If not, it is there but takes no part until a script switches it on."""
    components: Components = Components.model_construct()
    editor: EntityNotes | None = None
    """What only the editor reads."""

    def with_note(self, field: str, value: object) -> "Placement":
        """With one of the editor's notes set, or left out if it is empty or false."""
        notes = self.editor or EntityNotes()
        notes = notes.changed(**{field: value}) if value else notes.without(field)
        return self.changed(editor=notes) if notes.model_fields_set else self.without("editor")

    @property
    def is_shuffled(self) -> bool:
        return bool(self.editor and self.editor.shuffle)


COMPONENTS: dict[str, type[Model]] = {
    "door": Door,
    "pickup": Pickup,
    "dialogue": Dialogue,
    "shop": Shop,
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
    "projectile": Projectile,
    "blast": Blast,
    "liftable": Liftable,
    "walker": Walker,
    "abilities": Abilities,
    "mover": Mover,
    "path": DrawnPath,
    "spring": Spring,
    "crumble": Crumble,
    "prompt": Prompt,
    "tags": Tags,
    "keeps": Keeps,
    "body": Body,
    "sprite": Sprite,
    "light": Light,
    "particles": Particles,
    "sound": Sound,
    "camera_zone": CameraZone,
}
"""The components that are models, by key."""
