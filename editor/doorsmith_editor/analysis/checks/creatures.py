"""Checks of brains whose settings could never take effect."""

from collections.abc import Iterator

from doorsmith.core.problems import Problem
from doorsmith.model.components.brain import Brain
from doorsmith.model.components.entity import Components
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.analysis.index.file_index import FileLocation
from doorsmith_editor.analysis.index.project_index import ProjectIndex


def creature_problems(index: ProjectIndex, scene: SceneSource) -> Iterator[Problem]:
    catalogue = index.catalogue
    is_side_view = scene.model.movement == "platformer"
    kinds = {name for name, parts in catalogue.resolved.items() if any(_faults(parts, is_side_view))}
    for entity in scene.model.entities:
        own = entity.components
        if entity.archetype in kinds or own.brain or own.path or own.body:
            location = FileLocation(scene.path, f"entity {entity.id!r}", entity.id)
            for message in _faults(catalogue.components(entity), is_side_view):
                yield location.problem("idle-brain", message, "warning")


def _faults(parts: Components, is_side_view: bool) -> Iterator[str]:
    if (brain := parts.brain) is None:
        return
    if parts.path and parts.path.points and not parts.mover and not _follows_path(brain):
        yield "nothing follows its path; give its brain a state that patrols, with no places in its route"
    if brain.phases and not parts.health:
        yield "its brain has phases, but it has no health to lose"
    falls = parts.body and parts.body.falls
    if is_side_view and falls and any(state.acts == "crawl" for state in brain.states):
        yield "it cannot crawl up walls while its body falls"
    if is_side_view and not falls and (brain.jump or brain.climbs or brain.drops):
        yield "it cannot jump, climb or drop unless its body falls"


def _follows_path(brain: Brain) -> bool:
    return any(state.acts == "patrol" and not state.route for state in brain.states)
