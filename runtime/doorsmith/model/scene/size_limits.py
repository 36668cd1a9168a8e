"""Limits on the total size of a scene. Limits on single fields are declared with those fields."""

from doorsmith.model.game.settings import GameModel
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.tilemap import SceneSize

MAX_CELLS = 1 << 29
"""The total over a scene's layers and terrains: 32 layers of 4096 x 4096, which take 2 GB."""
MAX_ENTITIES = 200_000


def size_violation(scene: SceneModel, game: GameModel, dimensions: SceneSize) -> tuple[str, str] | None:
    """The key that exceeds a limit and a message, or None. It reads only sizes, so call it before allocating grids."""
    if len(scene.entities) > MAX_ENTITIES:
        return "entities", f"a scene can hold at most {MAX_ENTITIES:,} entities, and this has {len(scene.entities):,}"
    layouts = [*scene.layers, *(each.layout for each in scene.terrains)]
    cells = sum(width * height for width, height in map(dimensions.cells, layouts))
    missing_layers = {layer.id for layer in game.layers} - {layer.id for layer in scene.layers}
    cells += len(missing_layers) * dimensions.size[0] * dimensions.size[1]
    if cells > MAX_CELLS:
        return "layers", f"a scene's layers can have at most {MAX_CELLS:,} cells in all, and these have {cells:,}"
    return None
