"""The images and sounds that a scene, or the whole game, can call for."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.game.settings import GameModel
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.base import Model
from doorsmith.model.schema.references import find_references


class SceneDependencies(NamedTuple):
    images: set[str]
    sounds: set[str]


def scene_dependencies(scene: SceneModel, game: GameModel, archetypes: Mapping[str, Components]) -> SceneDependencies:
    """Its own, the player's and the HUD's, and those of all that can be spawned, dropped or shot there."""
    plain = {entity.archetype for entity in scene.entities if not entity.components.model_fields_set}
    special = [entity for entity in scene.entities if entity.components.model_fields_set]
    # Music that the game chooses by a condition is read when it is first chosen, and the screens' pictures when shown.
    models = [scene.without("entities", "world"), game.without("world", "music", "screens", "transition"), *special]
    return _gather([*models, *(archetypes[name] for name in plain if name and name in archetypes)], archetypes)


def game_assets(game: GameModel, archetypes: Mapping[str, Components]) -> set[str]:
    """The files that game.json and the archetypes name."""
    found = (each for model in (game, *archetypes.values()) for each in find_references(model))
    return {each.name for each in found if each.names.kind in ("image", "sound", "font")}


def _gather(models: Iterable[Model], archetypes: Mapping[str, Components]) -> SceneDependencies:
    needs, waiting, seen = SceneDependencies(set(), set()), list(models), set[str]()
    while waiting:
        model = waiting.pop()
        if isinstance(model, Placement):  # an override may replace its archetype's picture
            model = model.components.over(archetypes.get(model.archetype or "", model.components))
        for names, name, *_ in find_references(model):
            if names.kind in ("image", "sound"):
                (needs.images if names.kind == "image" else needs.sounds).add(name)
            elif names.kind == "archetype" and name in archetypes and name not in seen:
                seen.add(name)
                waiting.append(archetypes[name])
    return needs
