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


def world_problems(survey: ProjectIndex) -> Iterator[Problem | None]:
    """With a None after each generated scene."""
    if world := survey.project.game.model.world:
        yield from _settings_problems(survey, world, GAME_FILE)
    for scene in survey.scenes:
        if not scene.model.size:
            if scene.model.world:
                yield from _settings_problems(survey, scene.model.world, scene.path)
            yield from _walled_off(survey, scene)
            yield None


def _settings_problems(survey: ProjectIndex, world: WorldSettings, file: str) -> Iterator[Problem]:
    tilesets, catalogue = survey.project.tilesets_by_id(), survey.catalogue
    looks: dict[str, TileChoice] = {f"bands[{index}].look": band.look for index, band in enumerate(world.bands)}
    looks |= {f"scatters[{index}].look": each.look for index, each in enumerate(world.scatters)}
    for where, look in (looks | {"walls": world.walls}).items():
        if look.tileset and look.tileset not in tilesets:
            message = f"there is no tileset {look.tileset!r}{suggestion(look.tileset, tilesets)}"
            yield FileLocation(file, f"world.{where}.tileset").problem("unknown-tileset", message)
    grounds = [band.name for band in world.bands] + [WALLS, PATHS]
    for index, scatter in enumerate(world.scatters):
        where, name = f"world.scatters[{index}]", scatter.archetype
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
    for index, place in enumerate(places):
        if place in places[:index]:
            yield FileLocation(file, f"world.places[{index}]").problem("name-clash", f"two places are named {place!r}")


def _walled_off(survey: ProjectIndex, scene: SceneSource) -> Iterator[Problem]:
    """The generator opens its own ground, but never the designer's."""
    whole = generate_scene(survey.project, scene)
    places, (width, height) = whole.model.places, whole.terrain.dimensions.size
    if not (whole.generated_places and (scene.walls.any() or any(grid.tilesets for grid in scene.grids.values()))):
        return
    x, y = places.get(whole.model.spawn or "", (width // 2, height // 2))
    tilesets = survey.project.tilesets_by_id()
    start, joined = (
        CellRect(int(x), int(y), 0, 0).within(width - 1, height - 1),
        label_regions(~whole.terrain.blocked(tilesets)),
    )
    home = joined[start.top, start.left]
    for name, (x, y) in whole.generated_places.items():
        if home and joined[int(y), int(x)] != home:
            message = "walls or solid tiles that were painted by hand cut this off from the spawn"
            yield FileLocation(scene.path, f"place {name!r}", name).problem("place-walled-off", message, "warning")
