"""Edits of a scene's own shapes."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from doorsmith.model.map.polygons import Corner
from doorsmith.model.map.shapes import SceneShape
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.geometry import bounds_of
from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.naming import random_id
from doorsmith_editor.project.painting.outline_gestures import OutlineEdit


def set_shapes(
    document: Document, scene: SceneSource, shapes: Sequence[SceneShape], label: str, merge: Hashable = None
) -> None:
    if tuple(shapes) != scene.model.shapes:
        model = scene.model.changed(shapes=shapes) if shapes else scene.model.without("shapes")
        document.set_model(scene, model, label, merge)


def apply_outline(document: Document, scene: SceneSource, edit: OutlineEdit) -> None:
    taken = [each.id for each in scene.model.shapes]
    shapes = edit.applied_to(scene.model.shapes, lambda points: SceneShape(id=random_id("shape", taken), points=points))
    set_shapes(document, scene, shapes, "Edit shapes")


def add_shapes(document: Document, scene: SceneSource, added: Iterable[SceneShape]) -> None:
    """One whose id is taken gets another."""
    shapes = list(scene.model.shapes)
    taken = {each.id for each in shapes}
    for shape in added:
        shapes.append(shape.changed(id=random_id("shape", taken)) if shape.id in taken else shape)
        taken.add(shapes[-1].id)
    set_shapes(document, scene, shapes, "Add shapes")


def shapes_in(scene: SceneSource, area: CellRect) -> list[SceneShape]:
    """Those that lie wholly inside it."""
    return [each for each in scene.model.shapes if bounds_of([area[:2], area[2:], *each.points]) == area]


def mapped(shapes: Iterable[SceneShape], move: Callable[[Corner], Corner]) -> list[SceneShape]:
    return [each.changed(points=[move(point) for point in each.points]) for each in shapes]


def shifted(shapes: Iterable[SceneShape], x: int, y: int) -> list[SceneShape]:
    return mapped(shapes, lambda point: (round(point[0] + x, 9), round(point[1] + y, 9)))


def with_flow_turned(shape: SceneShape, turn: Callable[[float, float], Corner]) -> SceneShape:
    surface = shape.surface
    return shape.changed(surface=surface.changed(flow=turn(*surface.flow))) if surface and any(surface.flow) else shape
