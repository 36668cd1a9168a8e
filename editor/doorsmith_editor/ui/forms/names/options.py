"""What the lists in a form offer."""

from doorsmith.model.project.sources import SceneSource
from doorsmith.model.schema.base import RefersTo
from doorsmith.worlds.generated_scene import all_places
from doorsmith_editor.ui.forms.fields.basic import Option
from doorsmith_editor.ui.state.session import Session


def options(session: Session, names: RefersTo, scene: SceneSource | None = None) -> list[Option]:
    """`scene` is the one that places and targets are looked for in."""
    project, nothing = session.project, [("None", None)]
    match names.kind:
        case "scene":
            return [("Nowhere", None), *((each.model.title, each.model.id) for each in project.all_scenes())]
        case "target":
            return [("The scene's spawn", None), *(_targets(session, scene) if scene else ())]
        case "place":
            return [*nothing, *((name, name) for name in (all_places(project, scene) if scene else ()))]
        case "tileset":
            return [*nothing, *((each.title, name) for name, each in sorted(project.tilesets_by_id().items()))]
        case "archetype":
            return [*nothing, *((name, name) for name in sorted(each.model.id for each in project.archetypes.values()))]
    return []


def _targets(session: Session, scene: SceneSource) -> list[Option]:
    """Doors first, since they are what a door most often comes out of."""
    model, catalogue = scene.model, session.art_cache.catalogue
    doors = dict.fromkeys(entity.id for entity in model.entities if catalogue.components(entity).door)
    archetypes = sorted(
        {entity.archetype for entity in model.entities if entity.archetype} - {e.id for e in model.entities}
    )
    return [
        *((f"{name}  (door)", name) for name in doors),
        *((f"{name}  (place)", name) for name in all_places(session.project, scene)),
        *((entity.id, entity.id) for entity in model.entities if entity.id not in doors),
        *((f"{name}  (the first one)", name) for name in archetypes if name not in model.places),
    ]
