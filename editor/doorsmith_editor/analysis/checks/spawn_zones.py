"""Checks of spawn zones. `references` checks the names in their tables and conditions."""

from collections import Counter
from collections.abc import Iterator

from doorsmith.core.problems import Problem
from doorsmith.model.project.sources import SceneSource
from doorsmith.worlds.spawn_zones import spawns_in
from doorsmith_editor.analysis.index.file_index import FileLocation
from doorsmith_editor.analysis.index.project_index import ProjectIndex


def zone_problems(index: ProjectIndex, scene: SceneSource) -> Iterator[Problem]:
    model = scene.model
    spawns = spawns_in(index.project, scene)
    uses = Counter(zone.id for zone in model.zones)
    for zone in model.zones:
        location = FileLocation(scene.path, f"zone {zone.id!r}")
        found = len(spawns[zone.id])
        if uses[zone.id] > 1:
            yield location.problem("duplicate-id", f"{uses[zone.id]} zones have the id {zone.id!r}")
        elif clash := next(filter(zone.owns, (*model.places, *(entity.id for entity in model.entities))), None):
            yield location.problem(
                "name-clash", f"{clash!r} is a name that this zone gives to what it spawns; rename one"
            )
        elif not zone.archetypes:
            yield location.problem("empty-zone", "this spawns nothing; add an archetype to its table", "warning")
        elif not zone.area:
            yield location.problem("empty-zone", "this has no area; paint one", "warning")
        elif found < zone.count and any(entry.archetype in index.catalogue.resolved for entry in zone.archetypes):
            message = f"there is room for only {found} of its {zone.count}; paint more free ground, or lower the count"
            yield location.problem("crowded-zone", message, "warning")
