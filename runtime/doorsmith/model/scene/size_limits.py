"""How large a scene may be as a whole. The limits of single fields stand beside those fields."""

from doorsmith.model.game.settings import GameModel
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.tilemap import SceneSize

MAX_CELLS = 1 << 29
"""In all of a scene's layers and terrains together: 32 layers of 4096 x 4096, which take 2 GB."""
MAX_ENTITIES = 200_000


def size_violation(scene: SceneModel, game: GameModel, dimensions: SceneSize) -> tuple[str, str] | None:
    """The key of what is too large, and why. It looks at sizes alone, so it can be asked before any grid is made."""
    if len(scene.entities) > MAX_ENTITIES:
        return "entities", f"a scene can hold at most {MAX_ENTITIES:,} entities, and this has {len(scene.entities):,}"
    layouts = [*scene.layers, *(each.layout for each in scene.terrains)]
    cells = sum(width * height for width, height in map(dimensions.cells, layouts))
    to_come = {layer.id for layer in game.layers} - {layer.id for layer in scene.layers}
    cells += len(to_come) * dimensions.size[0] * dimensions.size[1]
    if cells > MAX_CELLS:
        return "layers", f"a scene's layers can have at most {MAX_CELLS:,} cells in all, and these have {cells:,}"
    return None
