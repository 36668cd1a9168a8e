"""Converting one layer of a level into the scene's layers: those of a terrain's art, plain ones, and merged ones."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from doorsmith.model.map.layers import Layer
from doorsmith.model.map.terrain_values import PaintedTerrain
from doorsmith.model.map.tiles import TileGrid
from doorsmith.model.scene.tilemap import SceneSize
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder, display_name
from doorsmith_editor.exchange.importers.ldtk import layers, merged_tiles, terrains
from doorsmith_editor.exchange.importers.ldtk.document import Definitions, LayerDef, LayerInstance
from doorsmith_editor.exchange.importers.ldtk.layers import AllocationCheck, Layers, StoredTile, TooManyLayersError
from doorsmith_editor.exchange.importers.ldtk.terrains import ConvertedArt, ConvertedTerrain
from doorsmith_editor.exchange.importers.ldtk.tilesets import LdtkSheet, LdtkTilesetConverter
from doorsmith_editor.project.document.naming import slug, unique_name
from doorsmith_editor.project.terrain.terrain_layers import ArtPlane, art_layout, plane_layer, rule_bands

_MERGED_HEIGHT = 999
"""Of the plane that holds merged tiles. Rules never stack so high, so painting only empties its cells."""


@dataclass
class TileLayerConverter:
    """For one level. With `merges_all`, whatever would take several layers is merged into one."""

    level_name: str
    defs: Definitions
    dimensions: SceneSize
    painted: Mapping[int, tuple[PaintedTerrain, ConvertedTerrain]]
    sheets: LdtkTilesetConverter
    builder: ImportBuilder
    on_allocate: AllocationCheck
    merges_all: bool

    def layers_of(self, instance: LayerInstance, taken: list[str]) -> Layers:
        """Raises `TooManyLayersError`."""
        name = display_name(instance.identifier, "Layer")
        if instance.type not in ("IntGrid", "AutoLayer", "Tiles", "Entities"):
            self.builder.note("Layers of an unknown kind were left out", name)
            return []
        definition = next((each for each in self.defs.layers if each.uid == instance.layer_def_uid), None)
        uid = definition.tileset_uid if definition and instance.tileset_uid is None else instance.tileset_uid
        if instance.type == "Entities" or (sheet := self.sheets.get(uid, name)) is None:
            return []
        pivot = (definition.tile_pivot_x, definition.tile_pivot_y) if definition else (0, 0)
        tiles = list(layers.stored_tiles(instance, sheet, pivot, self.dimensions, self.builder))
        shift = terrains.pivot_shift(definition, sheet) if definition else (0, 0)
        offset = (instance.offset_x + shift[0], instance.offset_y + shift[1])
        made = Layers()
        for painted, converted in self.painted.values():
            for art in (each for each in converted.arts if each.layer is definition and each.rule_indices):
                ruled = [each for each in tiles if each.rule_uid in art.rule_indices]
                tiles = [each for each in tiles if each.rule_uid not in art.rule_indices]
                own = painted.offset[0] + art.art.offset[0], painted.offset[1] + art.art.offset[1]
                difference = offset[0] - own[0], offset[1] - own[1]
                if any(difference) or sheet.tileset.id != art.art.tileset:
                    self.builder.note("Where you paint, rules ignore a level's own offset or tileset for a layer", name)
                drawn = self._art_layers(instance, painted, converted, art, sheet, ruled)
                made = [(layers.moved(layer, difference), grid) for layer, grid in drawn]
        if tiles and instance.type != "Tiles":
            self.builder.note("Tiles whose rules are gone were kept, but are not redrawn", name)
        if tiles or instance.type == "Tiles":
            base = layers.moved(Layer(id=unique_name(slug(name, "layer"), taken, "_"), name=name), offset)
            made += self._plain_layers(instance, base, sheet, tiles)
        settings: dict[str, object] = {} if instance.visible else {"visible": False}
        if definition and (rates := parallax_of(definition)) != (1, 1):
            settings["parallax"] = rates
        return [(layer.changed(**settings), grid) for layer, grid in made]

    def _plain_layers(self, instance: LayerInstance, base: Layer, sheet: LdtkSheet, tiles: list[StoredTile]) -> Layers:
        if instance.grid_size != self.dimensions.tile_size:
            base = base.changed(grid=(instance.grid_size,) * 2)
        if terrains.is_above_entities(instance.layer_def_uid, self.defs):
            base = base.changed(depth="above")
        base = base.changed(opacity=instance.opacity) if instance.opacity < 1 else base
        side = instance.grid_size
        if self.merges_all and len({(each.x % side, each.y % side, each.alpha) for each in tiles}) > 1:
            return self._merged(base, instance, sheet, tiles)
        return layers.plain_layers(base, tiles, sheet.side, self.dimensions, self.on_allocate)

    def _art_layers(
        self,
        instance: LayerInstance,
        painted: PaintedTerrain,
        converted: ConvertedTerrain,
        source: ConvertedArt,
        sheet: LdtkSheet,
        tiles: list[StoredTile],
    ) -> Iterator[tuple[Layer, TileGrid]]:
        terrain = converted.terrain
        art = source.art.changed(tileset=sheet.tileset.id, opacity=instance.opacity)
        layout = art_layout(painted, art, self.dimensions)
        side = self.dimensions.grid(layout)[0]
        bands = rule_bands(art)
        rules = [source.rule_indices[each.rule_uid or 0] for each in tiles]
        # LDtk stores its rules' tiles in their order. Those of a file that does not are judged all together.
        in_order = sorted(bands[rule] for rule in rules) == [bands[rule] for rule in rules]
        runs = groupby(zip(rules, tiles, strict=True), lambda pair: bands[pair[0]] if in_order else 0)
        for band, ruled in [(band, list(run)) for band, run in runs] or [(0, [])]:
            own = [tile for _, tile in ruled]
            made = Layers()
            if not (self.merges_all and any(each.x % side or each.y % side for each in own)):
                with suppress(TooManyLayersError):
                    made = layers.art_layers(terrain, art, painted, ruled, self.dimensions, self._limit())
            if made and merged_tiles.look_alike(own, made, layout, sheet, side, instance.opacity):
                for _, grid in made:
                    self.on_allocate(grid.cells.size)
                yield from made
            else:
                layer = plane_layer(terrain, art, layout, ArtPlane(band, height=_MERGED_HEIGHT))
                yield from self._merged(layer.changed(name=f"{art.name} (merged)"), instance, sheet, own)

    def _limit(self) -> AllocationCheck:
        """For layers that may yet be thrown away, and so are not charged."""
        sizes = []

        def check(cells: int) -> None:
            sizes.append(cells)
            if len(sizes) > layers.MAX_LAYERS or sum(sizes) > layers.MAX_CELLS:
                raise TooManyLayersError

        return check

    def _merged(self, layer: Layer, instance: LayerInstance, sheet: LdtkSheet, tiles: list[StoredTile]) -> Layers:
        width, height = self.dimensions.cells(layer)
        self.on_allocate(width * height)
        pictures = merged_tiles.drawn(tiles, sheet, self.dimensions.grid(layer)[0], instance.opacity)
        name = display_name(f"{self.level_name[:80]} {instance.identifier[:80]} merged", "")
        try:
            made = merged_tiles.merged_layer(layer, pictures, name, self.dimensions, self.sheets)
        except ValueError:
            raise TooManyLayersError from None
        self.builder.note("Scattered tiles that overlap were merged cell by cell, to keep their order", self.level_name)
        return [made]


def parallax_of(layer: LayerDef) -> tuple[float, float]:
    """LDtk's factor is how far a layer follows the camera, and so 0 for one that scrolls with the level."""
    across, down = (round(1 - min(max(each, -1), 1), 4) for each in (layer.parallax_factor_x, layer.parallax_factor_y))
    return across, down
