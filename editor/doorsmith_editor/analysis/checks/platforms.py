"""Checks of movers, springs and crumbling platforms that could never do anything."""

from collections.abc import Iterator

from doorsmith.core.problems import Problem
from doorsmith.model.components.entity import Components
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.analysis.index.file_index import FileLocation
from doorsmith_editor.analysis.index.project_index import ProjectIndex


def platform_problems(index: ProjectIndex, scene: SceneSource) -> Iterator[Problem]:
    catalogue = index.catalogue
    kinds = {name for name, parts in catalogue.resolved.items() if _is_platform(parts)}
    for entity in scene.model.entities:
        if entity.archetype in kinds or _is_platform(entity.components):
            location = FileLocation(scene.path, f"entity {entity.id!r}", entity.id)
            for message in _faults(catalogue.components(entity), scene.model.movement == "platformer"):
                yield location.problem("idle-platform", message, "warning")


def _is_platform(parts: Components) -> bool:
    return bool(parts.mover or parts.spring or parts.crumble)


def _faults(parts: Components, is_side_view: bool) -> Iterator[str]:
    body = parts.body
    if parts.mover and not (parts.path and parts.path.points):
        yield "its mover has no path to follow; draw one with the path tool"
    if parts.spring and not is_side_view:
        yield "a spring works only in a platformer scene"
    can_be_stood_on = body and (body.solid or parts.follow) and not body.trigger and (is_side_view or body.one_way)
    if not can_be_stood_on and (parts.crumble or (parts.mover and parts.mover.runs != "always")):
        yield f"it waits to be stood on, which needs a solid{'' if is_side_view else ', one-way'} body"
