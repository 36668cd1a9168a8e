"""Finding the images and sounds that a scene, or the whole game, depends on."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.game.settings import GameModel
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.tilemap import Tilemap
from doorsmith.model.schema.base import Model
from doorsmith.model.schema.references import find_references


class SceneDependencies(NamedTuple):
    """The paths of the assets that a scene's bank needs."""

    images: set[str]
    sounds: set[str]


def scene_dependencies(scene: SceneModel, game: GameModel, archetypes: Mapping[str, Components]) -> SceneDependencies:
    """The assets of the scene, the player and the HUD, and of all that can be spawned, dropped or shot there."""
    plain = {entity.archetype for entity in scene.entities if not entity.components.model_fields_set}
    overriding = [entity for entity in scene.entities if entity.components.model_fields_set]
    # Conditional music and the screens' pictures are left out, since they load on first use.
    models = [scene.without("entities", "world"), game.without("world", "music", "screens", "transition"), *overriding]
    return _collect([*models, *(archetypes[name] for name in plain if name and name in archetypes)], archetypes)


def breaking_sounds(tilemap: Tilemap, tilesets: Mapping[str, Tileset]) -> set[str]:
    """Those of the scene's terrain values, and of the tiles of its tilesets."""
    sheets = (tilesets[name] for _, grid in tilemap.layers for name in grid.tilesets if name in tilesets)
    breakables = [info.breakable for sheet in sheets for info in sheet.tiles.values()]
    breakables += [value.breakable for painted in tilemap.painted for value in painted.values]
    return {each.sound for each in breakables if each and each.sound}


def game_assets(game: GameModel, archetypes: Mapping[str, Components]) -> set[str]:
    """The files that game.json and the archetypes name."""
    found = (each for model in (game, *archetypes.values()) for each in find_references(model))
    return {each.name for each in found if each.mark.kind in ("image", "sound", "font")}


def usual_fonts(game: GameModel) -> list[str]:
    """The font files that are used in any language that has none of its own."""
    of_skin = (game.skin.font, game.skin.heading_font) if game.skin else ()
    return [path for path in (game.display.font, *(font and font.file for font in of_skin)) if path]


def _collect(models: Iterable[Model], archetypes: Mapping[str, Components]) -> SceneDependencies:
    dependencies = SceneDependencies(set(), set())
    stack = list(models)
    seen = set[str]()
    while stack:
        model = stack.pop()
        if isinstance(model, Placement):  # an override may replace its archetype's picture
            model = model.components.over(archetypes.get(model.archetype or "", model.components))
        for mark, name, *_ in find_references(model):
            if mark.kind in ("image", "sound"):
                (dependencies.images if mark.kind == "image" else dependencies.sounds).add(name)
            elif mark.kind == "archetype" and name in archetypes and name not in seen:
                seen.add(name)
                stack.append(archetypes[name])
    return dependencies
