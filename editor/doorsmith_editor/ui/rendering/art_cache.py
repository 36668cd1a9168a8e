"""The decoded art of a project, shared by every view that draws its scenes."""

import numpy as np

from doorsmith.backends.qt.images import ImageCache
from doorsmith.backends.qt.sprite_renderer import SpriteBatch, SpriteRenderer
from doorsmith.backends.qt.tile_art import TileArt
from doorsmith.backends.qt.tile_renderer import TileRenderer
from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.entities.appearance import Appearance, AppearanceTable, authored_appearance
from doorsmith.model.entities.hierarchy import resolve_hierarchy
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.schema.base import FACINGS
from doorsmith.worlds.generated_scene import generate_scene


class ArtCache:
    """Images, tile art, the sprite renderer and the resolved archetypes.

    Make a new one when a tileset, an archetype, an image or the game's tile size changes.
    """

    def __init__(self, project: ProjectSource) -> None:
        self.project = project
        self.catalogue = project.catalogue()
        self.images = ImageCache(project.files.read)
        self.art = TileArt(project.tilesets_by_id(), self.images)
        self.sprites = SpriteRenderer(AppearanceTable(), self.images, project.game.model.tile_size)

    def tiles(self, scene: SceneSource) -> TileRenderer:
        return TileRenderer(generate_scene(self.project, scene).tilemap, self.art)

    def appearance(self, archetype: str | None) -> Appearance:
        return authored_appearance(
            self.catalogue.inherited(archetype), is_player=archetype == self.project.game.model.player
        )

    def sprite_batch(self, entities: tuple[Placement, ...]) -> SpriteBatch:
        """A batch with a row for each entity, in order, followed by one for each of their children."""
        by_archetype: dict[str | None, tuple[int, float]] = {}
        children: list[tuple[float, ...]] = []

        def appearance_and_foot_offset(components: Components) -> tuple[int, float]:
            return self.sprites.looks.index(authored_appearance(components)), components.body.size[
                1
            ] / 2 if components.body else 0.0

        def row(entity: Placement) -> tuple[float, ...]:
            overrides = bool(entity.components.model_fields_set)
            if overrides or (found := by_archetype.get(entity.archetype)) is None:
                found = appearance_and_foot_offset(components := self.catalogue.components(entity))
                if components.children:
                    members = resolve_hierarchy(entity, self.catalogue.resolved)[1:]
                    children.extend(
                        (*m.pos, *appearance_and_foot_offset(m.components), FACINGS.index(m.facing)) for m in members
                    )
                elif not overrides:
                    by_archetype[entity.archetype] = found
            return *entity.pos, *found, FACINGS.index(entity.facing)

        table = np.array([*map(row, entities), *children]).reshape(-1, 5)
        moving = np.zeros(len(table), np.bool_)
        return SpriteBatch(table[:, :2], table[:, 3], table[:, 2].astype(np.int32), table[:, 4].astype(np.int8), moving)
