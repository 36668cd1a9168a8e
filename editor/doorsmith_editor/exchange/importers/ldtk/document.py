"""Models of the parts of LDtk's JSON that an import reads. Other keys, such as newer ones, are ignored."""

from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, JsonValue, model_validator
from pydantic.alias_generators import to_camel

Pixel = Annotated[int, Field(ge=-(1 << 23), le=1 << 23)]
Extent = Annotated[int, Field(ge=0, le=1 << 23)]
WorldPixel = Annotated[int, Field(ge=-(1 << 28), le=1 << 28)]
GridSize = Annotated[int, Field(ge=1, le=1024)]
Cells = Annotated[int, Field(ge=0, le=8192)]
Share = Annotated[float, Field(ge=0, le=1)]
NonNegativeInt = Annotated[int, Field(ge=0, lt=1 << 31)]
Distance = Annotated[float, Field(ge=-1e7, le=1e7)]


class LdtkModel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        """LDtk writes null for what is not set, and older versions leave it out."""
        return {key: value for key, value in data.items() if value is not None} if isinstance(data, dict) else data


class TileRect(LdtkModel):
    tileset_uid: int | None = None
    x: Extent = 0
    y: Extent = 0
    w: Extent = 0
    h: Extent = 0


class TileData(LdtkModel):
    tile_id: int = -1
    data: str = ""


class EnumTag(LdtkModel):
    enum_value_id: str = ""
    tile_ids: list[int] = []


class TilesetDef(LdtkModel):
    uid: int
    identifier: str
    rel_path: str | None = None
    embed_atlas: str | None = None
    tile_grid_size: GridSize = 16
    px_wid: Extent = 0
    spacing: Extent = 0
    padding: Extent = 0
    columns: Extent = Field(0, alias="__cWid")
    custom_data: list[TileData] = []
    enum_tags: list[EnumTag] = []
    tags: list[str] = []


class RuleDef(LdtkModel):
    uid: int
    active: bool = True
    size: Annotated[int, Field(ge=1, le=99)] = 1
    pattern: list[int] = []
    tile_rects_ids: list[list[NonNegativeInt | None]] | None = None
    tile_ids: list[NonNegativeInt] = []
    """Before 1.5: the choices, or the tiles of the one stamp."""
    tile_mode: str = "Single"
    alpha: Share = 1
    chance: float = 1
    break_on_match: bool = True
    flip_x: bool = False
    flip_y: bool = False
    x_modulo: int = 1
    y_modulo: int = 1
    x_offset: int = 0
    y_offset: int = 0
    tile_x_offset: int = 0
    tile_y_offset: int = 0
    tile_random_x_min: int = 0
    tile_random_x_max: int = 0
    tile_random_y_min: int = 0
    tile_random_y_max: int = 0
    checker: str = "None"
    pivot_x: float = 0
    pivot_y: float = 0
    out_of_bounds_value: int | None = None
    perlin_active: bool = False
    perlin_seed: float = 0
    perlin_scale: float = 0.2
    perlin_octaves: float = 2


class RuleGroupDef(LdtkModel):
    uid: int = 0
    name: str = ""
    active: bool = True
    is_optional: bool = False
    rules: list[RuleDef] = []
    required_biome_values: list[str] = []
    biome_requirement_mode: int = 0
    """0 if any of the values will do, and 1 if a level needs them all."""


class ValueDef(LdtkModel):
    value: NonNegativeInt = 0
    identifier: str | None = None
    color: str = ""
    group_uid: int = 0


class ValueGroupDef(LdtkModel):
    uid: int
    identifier: str | None = None


class LayerDef(LdtkModel):
    uid: int
    identifier: str
    type: str = Field(validation_alias=AliasChoices("__type", "type"))
    grid_size: GridSize = 16
    display_opacity: Share = 1
    px_offset_x: Pixel = 0
    px_offset_y: Pixel = 0
    parallax_factor_x: float = 0
    parallax_factor_y: float = 0
    parallax_scaling: bool = False
    tile_pivot_x: Share = 0
    tile_pivot_y: Share = 0
    tileset_def_uid: int | None = None
    auto_tileset_def_uid: int | None = None
    """What `tileset_def_uid` was for rules before 1.0."""
    auto_source_layer_def_uid: int | None = None
    auto_tiles_killed_by_other_layer_uid: int | None = None
    biome_field_uid: int | None = None
    int_grid_values: Annotated[list[ValueDef], Field(max_length=1000)] = []
    int_grid_values_groups: list[ValueGroupDef] = []
    auto_rule_groups: list[RuleGroupDef] = []

    @property
    def tileset_uid(self) -> int | None:
        return self.auto_tileset_def_uid if self.tileset_def_uid is None else self.tileset_def_uid


class EditorValue(LdtkModel):
    params: list[JsonValue] = []


class FieldDef(LdtkModel):
    uid: int = 0
    identifier: str
    type: str = Field(alias="__type")
    doc: str = ""
    default_override: EditorValue | None = None


class EntityDef(LdtkModel):
    uid: int
    identifier: str
    width: Extent = 16
    height: Extent = 16
    color: str = ""
    tags: list[str] = []
    render_mode: str = "Rectangle"
    tile_render_mode: str = "FitInside"
    tile_opacity: Share = 1
    nine_slice_borders: list[Extent] = []
    """Top, right, bottom and left."""
    tile_rect: TileRect | None = None
    tileset_id: int | None = None
    tile_id: NonNegativeInt | None = None
    """With `tileset_id`, what `tile_rect` was before 1.0."""
    field_defs: list[FieldDef] = []


class EnumValue(LdtkModel):
    id: str


class EnumDef(LdtkModel):
    identifier: str
    values: list[EnumValue] = []


class Definitions(LdtkModel):
    layers: Annotated[list[LayerDef], Field(max_length=256)] = []
    entities: list[EntityDef] = []
    tilesets: list[TilesetDef] = []
    enums: list[EnumDef] = []
    external_enums: list[EnumDef] = []
    level_fields: list[FieldDef] = []


class TileInstance(LdtkModel):
    px: tuple[Pixel, Pixel]
    src: tuple[Extent, Extent]
    f: int = 0
    a: Share = 1
    d: tuple[int, ...] = ()
    """In an auto-layer, it begins with the uid of the rule that drew it."""


class FieldInstance(LdtkModel):
    identifier: str = Field(alias="__identifier")
    value: JsonValue = Field(None, alias="__value")
    def_uid: int | None = None


class EntityInstance(LdtkModel):
    identifier: str = Field(alias="__identifier")
    iid: str = ""
    def_uid: int | None = None
    px: tuple[Pixel, Pixel]
    pivot: tuple[Distance, Distance] = Field((0, 0), alias="__pivot")
    width: Extent | None = None
    height: Extent | None = None
    tile: TileRect | None = Field(None, alias="__tile")
    field_instances: list[FieldInstance] = []


class LayerInstance(LdtkModel):
    identifier: str = Field(alias="__identifier")
    type: str = Field(alias="__type")
    layer_def_uid: int
    columns: Cells = Field(alias="__cWid")
    rows: Cells = Field(alias="__cHei")
    grid_size: GridSize = Field(alias="__gridSize")
    opacity: Share = Field(1, alias="__opacity")
    offset_x: Pixel = Field(0, alias="__pxTotalOffsetX")
    offset_y: Pixel = Field(0, alias="__pxTotalOffsetY")
    tileset_uid: int | None = Field(None, alias="__tilesetDefUid")
    visible: bool = True
    seed: int = 0
    optional_rules: list[int] = []
    int_grid_csv: list[NonNegativeInt] = []
    auto_layer_tiles: list[TileInstance] = []
    grid_tiles: list[TileInstance] = []
    entity_instances: list[EntityInstance] = []


class BackgroundPlace(LdtkModel):
    top_left_px: tuple[Distance, Distance]
    scale: tuple[Distance, Distance]
    crop_rect: tuple[Distance, Distance, Distance, Distance]


class LdtkLevel(LdtkModel):
    identifier: str
    iid: str = ""
    uid: int | str = 0
    px_wid: Annotated[Extent, Field(ge=1)]
    px_hei: Annotated[Extent, Field(ge=1)]
    world_x: WorldPixel = 0
    world_y: WorldPixel = 0
    world_depth: Annotated[int, Field(ge=-10_000, le=10_000)] = 0
    colour: str = Field("", alias="__bgColor")
    bg_rel_path: str | None = None
    bg_pos: str | None = None
    bg_pivot_x: Share = 0.5
    bg_pivot_y: Share = 0.5
    background: BackgroundPlace | None = Field(None, alias="__bgPos")
    external_rel_path: str | None = None
    field_instances: list[FieldInstance] = []
    layer_instances: Annotated[list[LayerInstance], Field(max_length=256)] | None = None
    """The topmost first."""


class LdtkWorld(LdtkModel):
    identifier: str = "World"
    world_layout: str = "Free"
    levels: list[LdtkLevel] = []


class LdtkHeader(LdtkModel):
    json_version: str


class LdtkProject(LdtkHeader):
    iid: str = ""
    default_grid_size: GridSize = 16
    world_layout: str = "Free"
    defs: Definitions
    levels: list[LdtkLevel] = []
    worlds: list[LdtkWorld] = []
