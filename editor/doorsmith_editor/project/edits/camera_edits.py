"""Adding and resizing camera zones."""

from collections.abc import Mapping

from doorsmith.model.components.camera_zone import CameraZone
from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.naming import random_id
from doorsmith_editor.project.edits import entity_edits


def set_zone(
    document: Document, scene: SceneSource, name: str | None, area: CellRect, places: Mapping[str, entity_edits.Point]
) -> str:
    """Make the zone of this name cover an area, or with None add one. Returns its name."""
    centre = ((area.left + area.right) / 2, (area.top + area.bottom) / 2)
    if name is None:
        name = random_id("camera", entity_edits.names_taken(document.project, scene))
        zone = Placement(id=name, pos=centre, components=Components(camera_zone=CameraZone(size=area.size)))
        entity_edits.add_entities(document, scene, [zone], "Add camera zone")
        return name
    entity = next(each for each in scene.model.entities if each.id == name)
    resized = (entity.components.camera_zone or CameraZone()).changed(size=area.size)
    with document.history.step("Resize camera zone"):
        changed = entity.changed(components=entity.components.changed(camera_zone=resized))
        entity_edits.set_entities(document, scene, [changed], "")
        entity_edits.move_in_scene(document, scene, {name: centre}, places)
    return name
