"""The generator settings and the seed that apply to a scene."""

from doorsmith.core.random_source import stable_hash
from doorsmith.model.game.settings import GameModel
from doorsmith.model.map.generator_settings import WorldSettings
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel


def world_of(scene: SceneModel, game: GameModel) -> WorldSettings | None:
    """A scene's generator settings, its own or the game's. None for a hand-built scene."""
    return None if scene.size else scene.world or game.world


def scene_seed(scene: SceneModel, game: GameModel, is_startup: bool) -> int:
    """A scene's seed. It depends on no other scene, so it is the same whether one scene or the whole game is played."""
    if scene.seed is not None:
        return scene.seed
    return game.seed if is_startup else stable_hash(game.seed, f"scene/{scene.id}")


def seed_in(project: ProjectSource, scene: SceneSource) -> int:
    return scene_seed(scene.model, project.game.model, scene is project.startup())


def generator_stamp(scene: SceneModel, game: GameModel, seed: int) -> str | None:
    """A hash of a generated scene's settings and seed, which saves store. None for a hand-built scene."""
    world = world_of(scene, game)
    # Defaults are left out, so that a setting added in a later version leaves old saves valid.
    return f"{stable_hash(seed, world.model_dump_json(exclude_defaults=True)):014x}" if world else None
