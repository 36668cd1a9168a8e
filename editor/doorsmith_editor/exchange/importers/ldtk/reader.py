"""The `SourceReader` for LDtk projects."""

from collections.abc import Iterator
from pathlib import Path

from doorsmith.core.problems import InputError
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.source import ImportOffer, ImportOptions, SourceLevel
from doorsmith_editor.exchange.importers.ldtk import backgrounds, entities, fields, walls
from doorsmith_editor.exchange.importers.ldtk.document import LdtkWorld
from doorsmith_editor.exchange.importers.ldtk.files import read_ldtk_project
from doorsmith_editor.exchange.importers.ldtk.levels import LevelConverter
from doorsmith_editor.project.document.naming import unique_name

_GAP = 64
"""Pixels between the levels of a linear layout, which are not neighbours."""


class LdtkReader:
    """A parsed LDtk project."""

    def __init__(self, path: Path) -> None:
        """Parse the project and its levels. Raises `InputError`."""
        self._path = path
        self._unread: dict[int | str, InputError] = {}
        self._project = read_ldtk_project(path, self._unread)
        movement = walls.guess_movement(self._project, path.stem)
        questions = [(layer, walls.wall_choices(layer, movement)) for layer in walls.grid_layers(self._project)]
        # Walls are on the scene's grid, so that is the finest grid that has any.
        grids = [layer.grid_size for layer, choices in questions if any(choice.default for choice in choices)]
        self._tile_size = min(grids, default=self._project.default_grid_size)
        choices = [choice for _, own in questions for choice in own]
        if any(level.bg_rel_path for world in self._project.worlds for level in world.levels):
            choices.append(backgrounds.SHOW)
        self.offer = ImportOffer(entities.object_types(self._project, self._tile_size), choices, movement)

    def levels(self, builder: ImportBuilder, options: ImportOptions) -> list[SourceLevel]:
        project = self._project
        tile_size = self._tile_size
        levels = dict[str, SourceLevel]()
        converter = LevelConverter(self._path, project, tile_size, options, builder)
        kinds = {kind.name: kind for kind in self.offer.kinds}
        level_fields = fields.definitions_of(project.defs.level_fields, project.defs)
        placed = [
            (world, *each) for world in project.worlds for each in zip(world.levels, _corners(world), strict=True)
        ]
        for number, (world, level, corner) in enumerate(placed):
            source_id = level.iid or str(level.uid)
            source_id = unique_name(source_id, levels, "#") if source_id in levels else source_id
            with builder.converting(source_id, self._path, level.identifier, number / len(placed)):
                if level.layer_instances is None and level.uid in self._unread:
                    raise self._unread[level.uid]
                scene = converter.scene(level)
                if level_fields:
                    scene.model = scene.model.changed(fields=level_fields)
                levels[source_id] = SourceLevel(
                    source_id,
                    level.identifier,
                    scene,
                    entities.convert_entities(
                        level, project, kinds, options.roles, converter.sheets, tile_size, builder.note
                    ),
                    fields.values_of(level.field_instances, level_fields, None, tile_size, builder.note),
                    corner,
                    f"{world.identifier}, depth {level.world_depth}" if level.world_depth else world.identifier,
                )
            if converter.cells_left < 0:  # the limit is on the whole project, so skipping a level is no help
                raise builder.errors[-1]
        return list(levels.values())


def _corners(world: LdtkWorld) -> Iterator[tuple[int, int]]:
    x = y = 0
    for level in world.levels:
        if world.world_layout == "LinearHorizontal":
            yield x, 0
        elif world.world_layout == "LinearVertical":
            yield 0, y
        else:
            yield level.world_x, level.world_y
        x, y = x + level.px_wid + _GAP, y + level.px_hei + _GAP
