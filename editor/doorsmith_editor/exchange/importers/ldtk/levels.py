"""Converting a level's map: its size, terrain values, tile layers and walls."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from doorsmith.core.problems import InputError
from doorsmith.model.map.terrain_values import PaintedTerrain, ValueGrid
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.geometry import rectangle
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.tilemap import CellRect, SceneSize
from doorsmith.model.schema.base import MAX_SIDE
from doorsmith.model.schema.error_messages import COLOUR_PATTERN
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder, display_name
from doorsmith_editor.exchange.importers.common.collision import SceneCollision
from doorsmith_editor.exchange.importers.common.collision_names import ROLE_MEANINGS
from doorsmith_editor.exchange.importers.common.source import ImportOptions
from doorsmith_editor.exchange.importers.ldtk import terrains, walls
from doorsmith_editor.exchange.importers.ldtk.backgrounds import SHOW, background_layers
from doorsmith_editor.exchange.importers.ldtk.document import LayerInstance, LdtkLevel, LdtkProject
from doorsmith_editor.exchange.importers.ldtk.entities import box_of, kind_name
from doorsmith_editor.exchange.importers.ldtk.files import input_error
from doorsmith_editor.exchange.importers.ldtk.layers import MAX_CELLS, MAX_LAYERS, Layers, TooManyLayersError
from doorsmith_editor.exchange.importers.ldtk.terrains import ConvertedArt, ConvertedTerrain
from doorsmith_editor.exchange.importers.ldtk.tile_layers import TileLayerConverter
from doorsmith_editor.exchange.importers.ldtk.tilesets import LdtkTilesetConverter
from doorsmith_editor.project.terrain.terrain_painting import marks_layer, solid_cells


class LevelConverter:
    """Converts the levels of one project, which share its tilesets, terrains and cell limit."""

    def __init__(
        self, path: Path, project: LdtkProject, tile_size: int, options: ImportOptions, builder: ImportBuilder
    ) -> None:
        choices = options.choices
        self.path = path
        self.roles = options.roles
        self.defs = project.defs
        self.tile_size = tile_size
        self.builder = builder
        self.sheets = LdtkTilesetConverter(path, project.defs, tile_size, builder)
        self.terrains = {
            layer.uid: terrains.add_terrain(layer, project.defs, tile_size, choices, self.sheets, builder)
            for layer in walls.grid_layers(project)
        }
        self.cells_left = MAX_CELLS
        self.shows_backgrounds = choices.get(SHOW.key, False)
        for layer in project.defs.layers:
            if layer.parallax_scaling and (layer.parallax_factor_x or layer.parallax_factor_y):
                builder.note("Parallax layers keep their size, and are not scaled with distance", layer.identifier)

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
        marks = Layers()
        for instance in self._instances:
            if (converted := self._shared.terrains.get(instance.layer_def_uid)) and converted.terrain.id not in values:
                self._painted[instance.layer_def_uid] = painted = self._painted_terrain(instance, converted)
                values[painted.id] = grid = self._values(instance, converted)
                solid |= solid_cells(converted.terrain, painted, grid, dimensions, CellRect(0, 0, *dimensions.size))
                if painted.exact or any(each.ladder or each.platform for each in converted.terrain.values):
                    marks.append(marks_layer(converted.terrain, painted, grid))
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
        scene = SceneSource("", model, solid, {layer.id: grid for layer, grid in stack}, values=values)
        self._add_entity_collision(scene)
        return scene

    def _painted_terrain(self, instance: LayerInstance, converted: ConvertedTerrain) -> PaintedTerrain:
        painted = PaintedTerrain(id=converted.terrain.id, seed=instance.seed)
        if instance.grid_size != self._dimensions.tile_size:
            painted = painted.changed(grid=(instance.grid_size,) * 2)
        if instance.offset_x or instance.offset_y:
            painted = painted.changed(offset=(instance.offset_x, instance.offset_y))
        if (size := (max(1, instance.columns), max(1, instance.rows))) != self._dimensions.cells(painted.layout):
            painted = painted.changed(size=size)
        lengths = (instance.grid_size, instance.offset_x, instance.offset_y)
        blocks = any(each.solid or each.platform for each in converted.terrain.values)
        if blocks and any(length % self._dimensions.tile_size for length in lengths):
            painted = painted.changed(exact=True)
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
        if len(numbers) > width * height:
            cause = f"the layer {instance.identifier} has {len(numbers)} values, but is {width} × {height} cells"
            raise self._error(cause, "bad-map")
        self._charge_cells(width * height)
        grid = ValueGrid.empty(width, height)
        if 0 < len(numbers) < width * height:
            self._note("IntGrid layers that have too few values end in empty cells", instance.identifier)
            numbers = numbers + [0] * (width * height - len(numbers))
        if numbers:
            distinct, inverse = np.unique(numbers, return_inverse=True)
            if not converted.value_ids.keys() >= set(distinct.tolist()) - {0}:
                self._note("IntGrid values that their layer does not define were left out", instance.identifier)
            codes = np.array([grid.code(converted.value_ids.get(number)) for number in distinct.tolist()])
            grid.cells[:] = codes[inverse].reshape(height, width)
        return grid

    def _tile_layers(self) -> Layers:
        shared = self._shared
        cells_left = shared.cells_left
        painted = {uid: (each, shared.terrains[uid]) for uid, each in self._painted.items()}
        for merges_all in (False, True):
            self._layer_count = 0
            shared.cells_left = cells_left
            converter = TileLayerConverter(
                self._level.identifier,
                shared.defs,
                self._dimensions,
                painted,
                shared.sheets,
                shared.builder,
                self._charge_layer,
                merges_all,
            )
            stack = Layers()
            with suppress(TooManyLayersError):
                for instance in self._instances:
                    made = converter.layers_of(instance, taken := [layer.id for layer, _ in stack])
                    if {layer.id for layer, _ in made}.intersection(taken):
                        raise self._error(
                            f"the layer {display_name(instance.identifier, '')} is in it twice", "bad-map"
                        )
                    stack += made
                return stack
        raise self._error(f"its stacked and scattered tiles need more than {MAX_LAYERS} layers")

    def _add_entity_collision(self, scene: SceneSource) -> None:
        """The boxes of entities whose role is collision."""
        collision = SceneCollision(scene.walls, self._shared.builder)
        for instance in self._instances:
            for entity in instance.entity_instances:
                role = self._shared.roles.get(kind_name(entity.identifier))
                role = role or ("ladder" if walls.is_ladder(entity.identifier) else "none")  # it has no definition
                if meaning := ROLE_MEANINGS.get(role):
                    (x, y), (width, height) = box_of(entity, instance, self._shared.defs, self._dimensions.tile_size)
                    box = rectangle(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
                    collision.add(f"{entity.identifier} {entity.iid[:8]}", box, True, meaning)
        collision.add_to(scene)

    def _charge_layer(self, cells: int) -> None:
        self._layer_count += 1
        if self._layer_count > MAX_LAYERS:
            raise TooManyLayersError
        self._charge_cells(cells)

    def _charge_cells(self, cells: int) -> None:
        self._shared.cells_left -= cells
        if self._shared.cells_left < 0:
            raise self._error(f"the levels' layers have more than {MAX_CELLS:,} cells in all")

    def _error(self, message: str, code: str = "import-limit") -> InputError:
        return input_error(self._shared.path, f"level {display_name(self._level.identifier, '')}", message, code)
