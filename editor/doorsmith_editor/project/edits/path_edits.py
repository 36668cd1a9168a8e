"""Edits of an entity's drawn path."""

from collections.abc import Sequence

from doorsmith.model.components.entity import Placement
from doorsmith.model.components.path import MOST_POINTS
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.overrides import with_components, with_field
from doorsmith_editor.project.edits.entity_edits import Point, set_entities


def set_path_points(document: Document, scene: SceneSource, entity: Placement, points: Sequence[Point]) -> None:
    """An entity's first path comes with a mover, unless it has a brain to walk it. Raises `EditError`."""
    if len(points) > MOST_POINTS:
        raise EditError(f"A path can have at most {MOST_POINTS} points.")
    parts = document.project.catalogue().components(entity)
    own = with_field(entity.components, "path", "points", points)
    if not (parts.path or parts.mover or parts.brain):
        own = own.changed(mover={})
    set_entities(document, scene, [with_components(entity, own)], "Draw path")


def set_path_ends(document: Document, scene: SceneSource, entity: Placement, ends: str) -> None:
    own = with_field(entity.components, "path", "ends", ends)
    set_entities(document, scene, [with_components(entity, own)], "Draw path")
