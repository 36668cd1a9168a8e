"""Checks of terrain files and painted scenes: unknown names, and water or pits that nothing can enter."""

from collections.abc import Iterable, Iterator

from doorsmith.core.problems import Problem, suggestion
from doorsmith.model.map.terrain_set import ANY, NEAREST, PAINTED, TerrainArt, TerrainValue
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.project import ProjectSource


def terrain_problems(project: ProjectSource) -> Iterator[Problem]:
    """These are all warnings, since a game plays from the tiles and walls that are already drawn."""
    terrains = project.terrains_by_id()
    tilesets = project.tilesets_by_id()

    def unknown(kind: str, name: str, known: list[str], file: str, place: str) -> Problem:
        message = f"there is no {kind} {name!r}{suggestion(name, known)}"
        return Problem(f"unknown-{kind}", file, place, message, "warning")

    for path, source in project.terrains.items():
        terrain = source.model
        if terrains[terrain.id] is not terrain:
            yield Problem("duplicate-id", path, "id", f"another terrain has the id {terrain.id!r}", "warning")
        for art in terrain.art:
            if art.tileset not in tilesets:
                yield unknown("tileset", art.tileset, list(tilesets), path, f"art {art.id!r}")
            else:
                yield from _blocked_surfaces(path, terrain.values, art, tilesets[art.tileset])
            for group in art.groups:
                words = {test.removeprefix("!") for rule in group.rules for _, _, test in rule.tests()}
                words |= {rule.outside for rule in group.rules if rule.outside}
                for word in sorted(words - {ANY, NEAREST, PAINTED}):
                    if not terrain.values_matching(word):
                        yield unknown("value", word, [x.id for x in terrain.values], path, f"group {group.name!r}")
    for path, scene in project.scenes.items():
        for name, grid in scene.values.items():
            if name not in terrains:
                yield unknown("terrain", name, list(terrains), path, "terrains")
                continue
            known = [each.id for each in terrains[name].values]
            for code, value in enumerate(grid.names, 1):
                if value not in known and (grid.cells == code).any():
                    yield unknown("value", value, known, path, f"terrain {name!r}")


def _blocked_surfaces(path: str, values: Iterable[TerrainValue], art: TerrainArt, sheet: Tileset) -> Iterator[Problem]:
    """Unticking a value's Solid is not enough where the tiles that draw it are solid in themselves."""
    solid = {tile for tile, info in sheet.special_tiles().items() if info.marks_cell("solid")}
    for value in values:
        if value.solid or not (value.surface and (value.surface.water or value.surface.pit)):
            continue
        rules = (rule for group in art.groups if group.active for rule in group.rules if rule.active)
        own = (rule for rule in rules if (0, 0, value.id) in rule.tests())
        drawn = {tile for rule in own for choice in rule.choices for tile in choice.tiles}
        if drawn and drawn <= solid:
            message = (
                f"nothing can enter {value.title}, as its tiles are solid; clear that mark in the tileset {sheet.title}"
            )
            yield Problem("surface-blocked", path, f"value {value.id!r}", message, "warning")
