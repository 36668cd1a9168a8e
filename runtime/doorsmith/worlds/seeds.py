"""Which settings and which seed a scene is grown from."""

from doorsmith.core.random_source import stable_hash
from doorsmith.model.game import Game
from doorsmith.model.project import ProjectSource
from doorsmith.model.scene import Scene
from doorsmith.model.sources import SceneSource
from doorsmith.model.world import WorldSettings


def world_of(scene: Scene, game: Game) -> WorldSettings | None:
    """None for a hand-built scene."""
    return None if scene.size else scene.world or game.world


def scene_seed(scene: Scene, game: Game, is_startup: bool) -> int:
    """It depends on no other scene, so adding one changes nothing, and both Play profiles agree."""
    if scene.seed is not None:
        return scene.seed
    return game.seed if is_startup else stable_hash(game.seed, f"scene/{scene.id}")


def seed_in(project: ProjectSource, scene: SceneSource) -> int:
    return scene_seed(scene.model, project.game.model, scene is project.startup())


def generator_stamp(scene: Scene, game: Game, seed: int) -> str | None:
    """Sums up a generated scene's settings and seed, for saves."""
    world = world_of(scene, game)
    # Defaults are left out, so that a setting added in a later version leaves old saves valid.
    return f"{stable_hash(seed, world.model_dump_json(exclude_defaults=True)):014x}" if world else None
