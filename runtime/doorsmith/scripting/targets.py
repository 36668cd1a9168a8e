"""The points that scripts name."""

from doorsmith.core.problems import UnknownName
from doorsmith.core.texts import named
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec, finite_pair
from doorsmith.scenes.context import RunContext

Target = str | tuple[float, float] | Entity


def point_of(context: RunContext, target: Target) -> Vec:
    """Where a point, a place or an entity is. Raises `UnknownName` for a name that the current scene lacks."""
    found = context.target(target) if isinstance(target, str) else target
    if found is None:
        known = [*context.scene.places, *(entity.id for entity in context.world)]
        raise UnknownName("place or entity", target, known, named(context.scene.name, "scene"))
    return found.position if isinstance(found, Entity) else Vec(*finite_pair(found))
