"""The decoded art of a project, shared by every view that draws its scenes."""

from functools import cache

import numpy as np
from PySide6.QtGui import QImage, QPainter

from doorsmith.backends.qt.images import ImageCache
from doorsmith.backends.qt.scene_renderer import SceneRenderer
from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.entities.appearance import Appearance, AppearanceTable, authored_appearance
from doorsmith.model.entities.hierarchy import resolve_hierarchy
from doorsmith.model.entities.tagged_sprites import with_sheet
from doorsmith.model.map.tiles import Tile
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.schema.base import FACINGS, Facing
from doorsmith.presentation.scene.chunks import LayerSet
from doorsmith.presentation.scene.locks import authored_lock, with_locks
from doorsmith.presentation.scene.scene_frame import ChunkSource, lay_out_scene
from doorsmith.presentation.scene.sprites import SpriteBatch, SpriteLayout
from doorsmith.presentation.scene.tile_catalogue import TileCatalogue
from doorsmith.presentation.scene.tile_layout import TileLayout
from doorsmith.presentation.view import View
from doorsmith.worlds.generated_scene import generate_scene


class ArtCache:
    """Images, the resolved archetypes, and the layouts and renderer that the game also draws with.

    Make a new one when a tileset, an archetype, an image or the game's tile size changes. Its `draw` methods
    take a painter that counts in device pixels.
    """

    def __init__(self, project: ProjectSource) -> None:
        self.project = project
        self.catalogue = project.catalogue()
        self.images = ImageCache(project.files.read_asset)
        self._sheet = cache(project.files.aseprite_sheet)
        self.tile_catalogue = TileCatalogue(project.tilesets_by_id(), self.images.size)
        self.sprites = SpriteLayout(AppearanceTable(), self.images.size, project.game.model.tile_size, self.with_tags)
        self.renderer = SceneRenderer(self.images)

    def with_tags(self, sprite: Sprite) -> Sprite:
        """A sprite with the frame size and the clips of its Aseprite file, if it has one."""
        return with_sheet(sprite, self._sheet(sprite.image))

    def tiles(self, scene: SceneSource) -> TileLayout:
        return TileLayout(generate_scene(self.project, scene).tilemap, self.tile_catalogue)

    def draw_scene(
        self,
        painter: QPainter,
        view: View,
        tiles: TileLayout,
        batch: SpriteBatch,
        markers: bool = False,
        chunks: ChunkSource | None = None,
    ) -> None:
        self.renderer.draw(painter, lay_out_scene(view, tiles, self.sprites, batch, markers=markers, chunks=chunks))

    def prepare_ground(self, view: View, tiles: TileLayout) -> None:
        """Make the images of the chunks that `draw_scene` will put under the entities."""
        has_sorted = any(layer.depth == "sorted" and layer.visible for layer, _ in tiles.tilemap.layers)
        for placed in tiles.lay_out(view, "ground" if has_sorted else "below").placed:
            self.renderer.tiles.chunk_image(placed.chunk)

    def draw_tiles(self, painter: QPainter, view: View, tiles: TileLayout, layers: LayerSet) -> None:
        self.renderer.tiles.draw(painter, tiles.lay_out(view, layers))

    def draw_sprites(self, painter: QPainter, view: View, tile_size: int, batch: SpriteBatch) -> None:
        """Markers included."""
        self.renderer.sprites.draw(painter, self.sprites.lay_out(view, tile_size, batch, markers=True))

    def tile_image(self, tile: Tile) -> QImage:
        return self.renderer.tiles.image(self.tile_catalogue.picture(tile))

    def sprite_image(self, appearance: Appearance, width: int, height: int, facing: Facing = "south") -> QImage:
        """An appearance at rest, stretched to this size."""
        return self.renderer.sprites.image(self.sprites.picture(appearance, width, height, facing))

    def appearance(self, archetype: str | None) -> Appearance:
        return authored_appearance(
            self.catalogue.inherited(archetype), is_player=archetype == self.project.game.model.player
        )

    def sprite_batch(self, entities: tuple[Placement, ...]) -> SpriteBatch:
        """A batch with a row for each entity, in order, then one for each of their children, then the padlocks."""
        by_archetype: dict[str | None, tuple[int, float]] = {}
        children: list[tuple[float, ...]] = []
        locks: dict[int, bool] = {}

        def appearance_and_foot_offset(components: Components) -> tuple[int, float]:
            foot_offset = components.body.size[1] / 2 if components.body else 0.0
            return self.sprites.appearances.index(authored_appearance(components)), foot_offset

        def row(index: int, entity: Placement) -> tuple[float, ...]:
            overrides = bool(entity.components.model_fields_set)
            if overrides or (found := by_archetype.get(entity.archetype)) is None:
                found = appearance_and_foot_offset(components := self.catalogue.components(entity))
                if (lock := authored_lock(components)) is not None:
                    locks[index] = lock
                if components.children:
                    for m in resolve_hierarchy(entity, self.catalogue.resolved)[1:]:
                        if (lock := authored_lock(m.components)) is not None:
                            locks[len(entities) + len(children)] = lock
                        children.append((*m.pos, *appearance_and_foot_offset(m.components), FACINGS.index(m.facing)))
                elif not overrides and lock is None:
                    by_archetype[entity.archetype] = found
            return *entity.pos, *found, FACINGS.index(entity.facing)

        table = np.array([*map(row, range(len(entities)), entities), *children]).reshape(-1, 5)
        moving = np.zeros(len(table), np.bool_)
        batch = SpriteBatch(
            table[:, :2], table[:, 3], table[:, 2].astype(np.int32), table[:, 4].astype(np.int8), moving
        )
        return with_locks(batch, locks, self.sprites)
