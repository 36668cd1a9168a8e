"""The decoded art of a project, shared by every view that draws its scenes."""

import numpy as np

from doorsmith.model.base import FACINGS
from doorsmith.model.components import Placement
from doorsmith.model.looks import Look, Looks, look_of
from doorsmith.model.project import ProjectSource
from doorsmith.model.sources import SceneSource
from doorsmith.qt.images import Images
from doorsmith.qt.sprite_renderer import Crowd, SpriteRenderer
from doorsmith.qt.tile_art import TileArt
from doorsmith.qt.tile_renderer import TileRenderer


class Studio:
    """Make a new one when a tileset, an archetype, an image or the game's tile size changes."""

    def __init__(self, project: ProjectSource) -> None:
        self.project = project
        self.catalogue = project.catalogue()
        self.images = Images(project.files.read)
        self.art = TileArt(project.tilesets_by_id(), self.images)
        self.sprites = SpriteRenderer(Looks(), self.images, project.game.model.tile_size)

    def tiles(self, scene: SceneSource) -> TileRenderer:
        return TileRenderer(scene.terrain(self.project.game.model), self.art)

    def look(self, archetype: str | None) -> Look:
        return look_of(self.catalogue.inherited(archetype), is_player=archetype == self.project.game.model.player)

    def crowd(self, entities: tuple[Placement, ...]) -> Crowd:
        plain: dict[str | None, tuple[int, float]] = {}

        def look_and_feet(entity: Placement) -> tuple[int, float]:
            overrides = bool(entity.components.model_fields_set)
            if not overrides and entity.archetype in plain:
                return plain[entity.archetype]
            parts = self.catalogue.components(entity)
            found = self.sprites.looks.index(look_of(parts)), parts.body.size[1] / 2 if parts.body else 0.0
            return found if overrides else plain.setdefault(entity.archetype, found)

        table = np.array([(*each.pos, *look_and_feet(each), FACINGS.index(each.facing)) for each in entities]).reshape(
            -1, 5
        )
        standing_still = np.zeros(len(table), np.bool_)
        return Crowd(
            table[:, :2], table[:, 3], table[:, 2].astype(np.int32), table[:, 4].astype(np.int8), standing_still
        )
