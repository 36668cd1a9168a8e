"""Checks of generator settings, and of what the designer has built over a generated scene."""

from collections.abc import Iterator

from doorsmith.core.problems import Problem, suggestion
from doorsmith.model.map.generator_settings import PATHS, WALLS, TileChoice, WorldSettings
from doorsmith.model.project.project import GAME_FILE
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.worlds.generated_scene import generate_scene
from doorsmith.worlds.masks import label_regions
from doorsmith_editor.analysis.index.file_index import FileLocation
from doorsmith_editor.analysis.index.project_index import ProjectIndex


def world_problems(index: ProjectIndex) -> Iterator[Problem | None]:
    """Check the game's and every scene's generator settings. Yields None after each scene, as a point to pause."""
    if world := index.project.game.model.world:
        yield from _settings_problems(index, world, GAME_FILE)
    for scene in index.scenes:
        if not scene.model.size:
            if scene.model.world:
                yield from _settings_problems(index, scene.model.world, scene.path)
            yield from _unreachable_places(index, scene)
            yield None


def _settings_problems(index: ProjectIndex, world: WorldSettings, file: str) -> Iterator[Problem]:
    tilesets = index.project.tilesets_by_id()
    catalogue = index.catalogue
    looks: dict[str, TileChoice] = {f"bands[{number}].look": band.look for number, band in enumerate(world.bands)}
    looks |= {f"scatters[{number}].look": each.look for number, each in enumerate(world.scatters)}
    for where, look in (looks | {"walls": world.walls}).items():
        if look.tileset and look.tileset not in tilesets:
            message = f"there is no tileset {look.tileset!r}{suggestion(look.tileset, tilesets)}"
            yield FileLocation(file, f"world.{where}.tileset").problem("unknown-tileset", message)
    grounds = [band.name for band in world.bands] + [WALLS, PATHS]
    for number, scatter in enumerate(world.scatters):
        where = f"world.scatters[{number}]"
        name = scatter.archetype
        if name and name not in catalogue.resolved and name not in catalogue.errors:
            message = f"there is no archetype {name!r}{suggestion(name, catalogue.resolved)}"
            yield FileLocation(file, f"{where}.archetype").problem("unknown-archetype", message)
        elif not (name or (scatter.look.tileset and scatter.look.tiles)):
            yield FileLocation(file, where).problem(
                "empty-scatter", "this has no archetype and no tiles to strew", "warning"
            )
        for key, names in (("on", scatter.on), ("beside", scatter.beside)):
            for ground in (each for each in names if each not in grounds):
                message = f"there is no band {ground!r}{suggestion(ground, grounds)}"
                yield FileLocation(file, f"{where}.{key}").problem("unknown-band", message)
    places = [place.name for place in world.places]
    for number, place in enumerate(places):
        if place in places[:number]:
            yield FileLocation(file, f"world.places[{number}]").problem("name-clash", f"two places are named {place!r}")


def _unreachable_places(index: ProjectIndex, scene: SceneSource) -> Iterator[Problem]:
    """Generated places that hand-painted walls cut off. The generator clears only its own obstacles."""
    generated = generate_scene(index.project, scene)
    places = generated.model.places
    width, height = generated.tilemap.dimensions.size
    if not (generated.generated_places and (scene.walls.any() or any(grid.tilesets for grid in scene.grids.values()))):
        return
    x, y = places.get(generated.model.spawn or "", (width // 2, height // 2))
    tilesets = index.project.tilesets_by_id()
    start = CellRect(int(x), int(y), 0, 0).within(width - 1, height - 1)
    regions = label_regions(~generated.tilemap.blocked(tilesets))
    spawn_region = regions[start.top, start.left]
    for name, (x, y) in generated.generated_places.items():
        if spawn_region and regions[int(y), int(x)] != spawn_region:
            message = "walls or solid tiles that were painted by hand cut this off from the spawn"
            yield FileLocation(scene.path, f"place {name!r}", name).problem("place-walled-off", message, "warning")
