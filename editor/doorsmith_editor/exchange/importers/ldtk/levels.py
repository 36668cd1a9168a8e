"""Converting a level's map: its size, terrain values, tile layers and walls."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from doorsmith.core.problems import InputError
from doorsmith.model.map.layers import Layer
from doorsmith.model.map.terrain_values import PaintedTerrain, ValueGrid
from doorsmith.model.map.tiles import Tile, TileGrid
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.tilemap import MARKER_TILESET, CellRect, SceneSize
from doorsmith.model.schema.base import MAX_SIDE
from doorsmith.model.schema.error_messages import COLOUR_PATTERN
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder, display_name
from doorsmith_editor.exchange.importers.ldtk import layers, terrains, walls
from doorsmith_editor.exchange.importers.ldtk.backgrounds import SHOW, background_layers
from doorsmith_editor.exchange.importers.ldtk.document import LayerInstance, LdtkLevel, LdtkProject
from doorsmith_editor.exchange.importers.ldtk.entities import box_of
from doorsmith_editor.exchange.importers.ldtk.files import input_error
from doorsmith_editor.exchange.importers.ldtk.layers import MAX_LAYERS, Layers, TooManyLayersError
from doorsmith_editor.exchange.importers.ldtk.terrains import ConvertedArt, ConvertedTerrain
from doorsmith_editor.exchange.importers.ldtk.tilesets import LdtkTilesetConverter
from doorsmith_editor.project.document.naming import slug, unique_name
from doorsmith_editor.project.terrain.terrain_painting import marks_layer, solid_cells

_MAX_CELLS = 1 << 28
"""The limit for all layers of all levels together, which is a gigabyte."""


class LevelConverter:
    """Converts the levels of one project, which share its tilesets, terrains and cell limit."""

    def __init__(
        self, path: Path, project: LdtkProject, tile_size: int, choices: Mapping[str, bool], builder: ImportBuilder
    ) -> None:
        self.path = path
        self.defs = project.defs
        self.tile_size = tile_size
        self.builder = builder
        self.sheets = LdtkTilesetConverter(path, project.defs.tilesets, builder)
        self.terrains = {
            layer.uid: terrains.add_terrain(layer, project.defs, tile_size, choices, self.sheets, builder)
            for layer in walls.grid_layers(project)
        }
        self.cells_left = _MAX_CELLS
        self.shows_backgrounds = choices.get(SHOW.key, False)
        for layer in project.defs.layers:
            if layer.parallax_factor_x or layer.parallax_factor_y:
                builder.note("Parallax was left out", layer.identifier)

    def scene(self, level: LdtkLevel) -> SceneSource:
        """A level's map as a scene, with no entities. Raises `InputError`."""
        return _SceneBuilder(self, level).scene()


class _SceneBuilder:
    def __init__(self, shared: LevelConverter, level: LdtkLevel) -> None:
        self._shared = shared
        self._level = level
        self._note = shared.builder.note
        self._instances = (level.layer_instances or [])[::-1]
        size = math.ceil(level.px_wid / shared.tile_size), math.ceil(level.px_hei / shared.tile_size)
        self._dimensions = SceneSize(size, shared.tile_size, (level.px_wid, level.px_hei))
        self._painted: dict[int, PaintedTerrain] = {}
        self._layer_count = 0

    def scene(self) -> SceneSource:
        dimensions = self._dimensions
        level = self._level
        finest = min([dimensions.tile_size, *(each.grid_size for each in self._instances)])
        if max(dimensions.pixel_size) > MAX_SIDE * finest:
            raise self._error(f"a level can be at most {MAX_SIDE} cells a side")
        self._charge_cells(dimensions.size[0] * dimensions.size[1])
        solid = np.zeros(dimensions.size[::-1], np.bool_)
        values = dict[str, ValueGrid]()
        marks = self._ladders()
        for instance in self._instances:
            if (converted := self._shared.terrains.get(instance.layer_def_uid)) and converted.terrain.id not in values:
                self._painted[instance.layer_def_uid] = painted = self._painted_terrain(instance, converted)
                values[painted.id] = grid = self._values(instance, converted)
                solid |= solid_cells(converted.terrain, painted, grid, dimensions, CellRect(0, 0, *dimensions.size))
                if any(each.ladder or each.platform for each in converted.terrain.values):
                    marks.append(marks_layer(converted.terrain, painted, grid))
                if instance.grid_size % dimensions.tile_size and any(each.solid for each in converted.terrain.values):
                    self._note("Walls were fitted to the scene's grid, which is coarser", instance.identifier)
        shared = self._shared
        shown = [
            *background_layers(level, shared.shows_backgrounds, shared.sheets, shared.builder),
            *self._tile_layers(),
        ]
        model = SceneModel(id="level", size=dimensions.size, tile_size=dimensions.tile_size)
        if level.px_wid % dimensions.tile_size or level.px_hei % dimensions.tile_size:
            model = model.changed(pixel_size=dimensions.pixel_size)
        # With no colour, a level that has no art shows its walls as a grey-box.
        if re.fullmatch(COLOUR_PATTERN, level.colour) and any(grid.tilesets for _, grid in shown):
            model = model.changed(background=level.colour)
        if stack := [*shown, *marks]:
            model = model.changed(layers=[layer for layer, _ in stack])
        if values:
            model = model.changed(terrains=list(self._painted.values()))
        return SceneSource("", model, solid, {layer.id: grid for layer, grid in stack}, values=values)

    def _painted_terrain(self, instance: LayerInstance, converted: ConvertedTerrain) -> PaintedTerrain:
        painted = PaintedTerrain(id=converted.terrain.id, seed=instance.seed)
        if instance.grid_size != self._dimensions.tile_size:
            painted = painted.changed(grid=(instance.grid_size,) * 2)
        if instance.offset_x or instance.offset_y:
            painted = painted.changed(offset=(instance.offset_x, instance.offset_y))
        if (size := (max(1, instance.columns), max(1, instance.rows))) != self._dimensions.cells(painted.layout):
            painted = painted.changed(size=size)
        options = [name for art in converted.arts for name in self._options(art)]
        return painted.changed(options=options) if options else painted

    def _options(self, art: ConvertedArt) -> Iterator[str]:
        """The optional groups that the level has turned on, and those of its biome."""
        own = (each for each in self._instances if each.layer_def_uid == art.layer.uid)
        chosen = {uid for each in own for uid in each.optional_rules}
        biome_value = next(
            (x.value for x in self._level.field_instances if x.def_uid == art.layer.biome_field_uid), None
        )
        biomes = biome_value if isinstance(biome_value, list) else [biome_value]
        for name, group in art.optional_groups.items():
            wanted = group.required_biome_values if art.layer.biome_field_uid is not None else []
            in_biome = not wanted or (all if group.biome_requirement_mode else any)(x in biomes for x in wanted)
            if in_biome and (not group.is_optional or group.uid in chosen):
                yield name

    def _values(self, instance: LayerInstance, converted: ConvertedTerrain) -> ValueGrid:
        width = max(1, instance.columns)
        height = max(1, instance.rows)
        numbers = instance.int_grid_csv
        if numbers and len(numbers) != width * height:
            cause = f"the layer {instance.identifier} has {len(numbers)} values, but is {width} × {height} cells"
            raise self._error(cause, "bad-map")
        self._charge_cells(width * height)
        grid = ValueGrid.empty(width, height)
        if numbers:
            distinct, inverse = np.unique(numbers, return_inverse=True)
            if not converted.value_ids.keys() >= set(distinct.tolist()) - {0}:
                self._note("IntGrid values that their layer does not define were left out", instance.identifier)
            codes = np.array([grid.code(converted.value_ids.get(number)) for number in distinct.tolist()])
            grid.cells[:] = codes[inverse].reshape(height, width)
        return grid

    def _tile_layers(self) -> Layers:
        cells_left = self._shared.cells_left
        for step in (1, 2, 4, 8, 16):
            self._layer_count = 0
            self._shared.cells_left = cells_left
            stack = Layers()
            with suppress(TooManyLayersError):
                for instance in self._instances:
                    stack += self._layers_of(instance, step, [layer.id for layer, _ in stack])
                if step > 1:
                    self._note("Tiles between cells were moved a little, to need fewer layers", self._level.identifier)
                return stack
        raise self._error(f"its stacked and faint tiles need more than {MAX_LAYERS} layers")

    def _layers_of(self, instance: LayerInstance, step: int, taken: list[str]) -> Layers:
        shared = self._shared
        name = display_name(instance.identifier, "Layer")
        if instance.type not in ("IntGrid", "AutoLayer", "Tiles", "Entities"):
            self._note("Layers of an unknown kind were left out", name)
            return []
        definition = next((each for each in shared.defs.layers if each.uid == instance.layer_def_uid), None)
        uid = definition.tileset_uid if definition and instance.tileset_uid is None else instance.tileset_uid
        if instance.type == "Entities" or (sheet := shared.sheets.get(uid, name)) is None:
            return []
        tiles = list(layers.stored_tiles(instance, sheet, self._dimensions, shared.builder))
        tiles = layers.snapped(tiles, step) if step > 1 else tiles
        shift = terrains.pivot_shift(definition, sheet) if definition else (0, 0)
        offset = (instance.offset_x + shift[0], instance.offset_y + shift[1])
        made = Layers()
        for source_uid, painted in self._painted.items():
            converted = shared.terrains[source_uid]
            for art in (each for each in converted.arts if each.layer is definition and each.rule_indices):
                ruled = [(art.rule_indices[x.rule_uid], x) for x in tiles if x.rule_uid in art.rule_indices]
                tiles = [each for each in tiles if each.rule_uid not in art.rule_indices]
                drawn = art.art.changed(tileset=sheet.tileset.id, opacity=instance.opacity)
                offset_difference = (
                    offset[0] - painted.offset[0] - drawn.offset[0],
                    offset[1] - painted.offset[1] - drawn.offset[1],
                )
                if any(offset_difference) or drawn.tileset != art.art.tileset:
                    self._note("Where you paint, rules ignore a level's own offset or tileset for a layer", name)
                made = layers.art_layers(converted.terrain, drawn, painted, ruled, self._dimensions, self._charge_layer)
                made = [(layers.moved(layer, offset_difference), grid) for layer, grid in made]
        if tiles and instance.type != "Tiles":
            self._note("Tiles whose rules are gone were kept, but are not redrawn", name)
        if tiles or instance.type == "Tiles":
            base = layers.moved(Layer(id=unique_name(slug(name, "layer"), taken, "_"), name=name), offset)
            if instance.grid_size != self._dimensions.tile_size:
                base = base.changed(grid=(instance.grid_size,) * 2)
            if terrains.is_above_entities(instance.layer_def_uid, shared.defs):
                base = base.changed(depth="above")
            base = base.changed(opacity=instance.opacity) if instance.opacity < 1 else base
            made += layers.plain_layers(base, tiles, self._dimensions, self._charge_layer)
        if {layer.id for layer, _ in made}.intersection(taken):
            raise self._error(f"the layer {name} is in it twice", "bad-map")
        return made if instance.visible else [(layer.changed(visible=False), grid) for layer, grid in made]

    def _ladders(self) -> Layers:
        """A hidden layer that makes the cells under entities named like "Ladder" climbable."""
        boxes = [
            box_of(entity, instance, self._dimensions.tile_size)
            for instance in self._instances
            for entity in instance.entity_instances
            if walls.is_ladder(entity.identifier)
        ]
        if not boxes:
            return []
        self._charge_cells(self._dimensions.size[0] * self._dimensions.size[1])
        grid = TileGrid.empty(*self._dimensions.size)
        for (x, y), (width, height) in boxes:
            area = CellRect(*map(round, (x - width / 2, y - height / 2, x + width / 2, y + height / 2)))
            grid.cells[area.within(*self._dimensions.size).slices] = grid.code(Tile(MARKER_TILESET.id, 2, 0))
        return [(Layer(id="@ladders", name="Ladders", visible=False, opacity=0), grid)]

    def _charge_layer(self, cells: int) -> None:
        self._layer_count += 1
        if self._layer_count > MAX_LAYERS:
            raise TooManyLayersError
        self._charge_cells(cells)

    def _charge_cells(self, cells: int) -> None:
        self._shared.cells_left -= cells
        if self._shared.cells_left < 0:
            raise self._error(f"the levels' layers have more than {_MAX_CELLS:,} cells in all")

    def _error(self, message: str, code: str = "import-limit") -> InputError:
        return input_error(self._shared.path, f"level {display_name(self._level.identifier, '')}", message, code)
