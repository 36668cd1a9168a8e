"""The format-neutral description of an imported file: its levels, its objects, and the options for importing it.

Source ids are the other editor's own, and must be the same when a changed file is read again.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, TypeAlias

from PIL import Image

from doorsmith.model.components.entity import Archetype, Placement
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.map.terrain_set import TerrainSet
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.schema.custom_fields import FieldDefinition
from doorsmith_editor.exchange.importers.common.link_rules import LinkRule, StoredLink

SINGLE_MAP = "map"
"""The source id of a map that is imported by itself."""

Vector = tuple[float, float]
Movement = Literal["top-down", "platformer", "grid"]
Role = Literal["none", "door", "pickup", "player", "place", "wall", "platform", "ladder", "hazard"]
"""What the objects of a type become.

- none: entities that block nothing. Points become places.
- door: a link rule says where it leads, as it does for objects of other roles. With no link, it is a barrier that opens
  when used, or a place if links arrive at it. A value named like "lock" or "key" names the item that it needs.
- pickup: gives the item that a value named like "item" or "type" names, or else one named after the type.
- player: a place that is the scene's spawn. The game starts in a level that has one.
- place: a named point.
- wall, platform, ladder, hazard: collision, in the shape that they were drawn in. Readers convert these themselves.
"""
Meaning = Literal["block", "shape", "one-way", "slope-up", "slope-down", "ladder", "hazard", "water", "none"]
"""What a tile of a collision layer does. "shape" blocks as it is drawn, and a slope goes up or down to the right."""


@dataclass(frozen=True)
class ObjectType:
    """An object type, or an entity definition. It becomes an archetype if one of its objects becomes an entity."""

    name: str
    count: int
    """How many objects have this type."""
    role: Role
    """The guess, from `roles.guess_role`."""
    fields: Mapping[str, FieldDefinition] = field(default_factory=dict)
    """Its declared fields. Types are inferred for the values that are not declared here."""
    size: Vector | None = None
    """The size of the archetype's body, in tiles. That of its first object if not given."""
    sprite: Sprite | None = None
    """The archetype's picture. That of its first object if not given."""
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class ImportQuestion:
    """A yes-or-no option that is specific to one format."""

    key: str
    """What the command line calls it, as in --yes Collisions/walls."""
    heading: str
    """Shared by the choices that are listed together, such as "Which values are walls"."""
    label: str
    default: bool


@dataclass(frozen=True)
class MarkerTile:
    """A tile that a collision layer uses."""

    key: str
    """Its tileset's name and its id there, as in --marker collision/3=ladder."""
    picture: Image.Image
    meaning: Meaning
    """The guess."""


@dataclass(frozen=True)
class ImportOffer:
    """The options that a file has, each with a guessed default."""

    kinds: Sequence[ObjectType] = ()
    choices: Sequence[ImportQuestion] = ()
    movement: Movement = "top-down"
    markers: Callable[[Mapping[str, bool]], Sequence[MarkerTile]] = lambda choices: ()
    """The tiles of the collision layers, given the answers that say which layers those are."""


@dataclass(frozen=True)
class ImportOptions:
    """The user's choices. A reader is always given one for each type and each question that it offered."""

    roles: Mapping[str, Role] = field(default_factory=dict)
    choices: Mapping[str, bool] = field(default_factory=dict)
    movement: Movement | None = None
    markers: Mapping[str, Meaning] = field(default_factory=dict)
    """By `MarkerTile.key`. A tile that is not here has its guessed meaning."""
    link_rules: Sequence[LinkRule] = ()
    only_given_rules: bool = False
    """If not, rules are taken from earlier imports, or guessed, for the objects that fit none of `link_rules`."""
    edge_doors: bool | None = None
    """Whether levels that touch are joined. If not given, they are unless the game's own links join them."""
    start: str | None = None
    """The name or the source id of the level that the game starts in."""

    def over(self, offer: ImportOffer) -> "ImportOptions":
        """These options with the offer's defaults filled in, and without any that the offer does not have."""
        return replace(
            self,
            roles={kind.name: self.roles.get(kind.name, kind.role) for kind in offer.kinds},
            choices={choice.key: self.choices.get(choice.key, choice.default) for choice in offer.choices},
            movement=self.movement or offer.movement,
        )

    def after(self, before: "ImportOptions") -> "ImportOptions":
        """These options, with the last import's answers where they give none."""
        return replace(
            self,
            roles={**before.roles, **self.roles},
            choices={**before.choices, **self.choices},
            movement=self.movement or before.movement,
            markers={**before.markers, **self.markers},
            edge_doors=before.edge_doors if self.edge_doors is None else self.edge_doors,
        )


@dataclass(frozen=True)
class Reference:
    """A property that refers to an object, by source ids. It becomes the id of that entity or place."""

    object_id: str
    level: str | None = None
    """None for the level that the value is in."""


Value: TypeAlias = "str | int | float | bool | Reference | list[Value] | dict[str, Value] | None"


@dataclass(frozen=True)
class ExportedEntity:
    """What an object was before Doorsmith exported it. Its name is its id."""

    placement: Placement | None
    """Its facing and its components, less its props and its door's ends. None for a place."""


@dataclass(frozen=True)
class ExportedScene:
    """What a map was before Doorsmith exported it."""

    id: str
    spawn: str
    is_startup: bool


@dataclass(eq=False, slots=True)
class SourceObject:
    """An object, or an entity instance."""

    source_id: str
    """Unique in its level."""
    kind: str
    """The name of an `ObjectType`, or empty."""
    pos: Vector
    """Its centre, in the scene's tiles."""
    size: Vector | None
    """In tiles. None for a point."""
    name: str = ""
    """Its id is made from this, or else from its kind."""
    sprite: Sprite | None = None
    """None to look as its archetype does. `Sprite()` to be hidden in the game."""
    values: dict[str, Value] = field(default_factory=dict)
    """They become its props. A point among them is [x, y], in tiles."""
    layer: str = ""
    """The name of the layer that it is on."""
    exported: ExportedEntity | None = None
    has_swatch: bool = False
    """Whether its sprite is a plain shape in its colour, since the source gives it no picture."""


@dataclass(eq=False)
class SourceLevel:
    """A map or a level."""

    source_id: str
    """Unique in the import."""
    name: str
    scene: SceneSource
    """Its size, settings, fields, walls, layers and terrains. Its path and id are replaced."""
    objects: list[SourceObject] = field(default_factory=list)
    values: dict[str, Value] = field(default_factory=dict)
    """They become the scene's props."""
    corner: tuple[int, int] | None = None
    """Its top left in its world, in pixels. Levels that touch get edge doors. None if it stands alone."""
    world: str = ""
    """Levels of different worlds (or depths) are set apart, and never touch."""
    grid: tuple[int, int] | None = None
    """The size in pixels of the cells that the source counts in. The scene's tiles if not given."""
    first_cell: tuple[int, int] = (0, 0)
    """The source's column and row at the scene's top left."""
    exported: ExportedScene | None = None


@dataclass
class ImportResult:
    """Files for a project. None collides with one that the project has, unless this file's last import made that."""

    scenes: list[SceneSource] = field(default_factory=list)
    """The one to start in comes first."""
    archetypes: list[Source[Archetype]] = field(default_factory=list)
    tilesets: list[Source[Tileset]] = field(default_factory=list)
    terrains: list[Source[TerrainSet]] = field(default_factory=list)
    assets: dict[str, bytes] = field(default_factory=dict)
    """By path inside the project."""
    notes: list[str] = field(default_factory=list)
    """What was left out or approximated, a sentence each."""
    ids: dict[str, str] = field(default_factory=dict)
    """What each of the source's ids became, for the next import of the file."""
    origins: dict[str, Path] = field(default_factory=dict)
    """For each image that is this import's to replace, the file that it was made from."""
    options: ImportOptions = field(default_factory=ImportOptions)
    """Those that were given, with the guesses filled in."""
    skipped: list[str] = field(default_factory=list)
    """Why each map that could not be read was left out."""
    held: list[str] = field(default_factory=list)
    """The source ids of the last import's levels that are among those, and whose scenes stay as they are."""
    links: list[StoredLink] = field(default_factory=list)
    link_count: int = 0
    """How many links lead somewhere."""
    dead_link_count: int = 0
    dead_links: list[str] = field(default_factory=list)
    """The links that lead nowhere, and why: a line for each scene and cause."""
    moved_arrivals: list[str] = field(default_factory=list)
    """Likewise, those that reach their map, but not the spot that they name."""
    completed_links: int = 0
    """How many links of earlier imports were waiting for these scenes."""
    amended: list[SceneSource] = field(default_factory=list)
    """Scenes as earlier imports made them, with the doors and the arrival places that this one gives them."""
