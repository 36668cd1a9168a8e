"""Tiles and terrain cells that a blow, a shot or a blast breaks."""

from doorsmith.physics.box import Box
from doorsmith.physics.surfaces import parts_touching
from doorsmith.scenes.context import RunContext


def break_tiles(context: RunContext, area: Box, kind: str | None) -> None:
    land = context.scene.tilemap
    if (geometry := land.geometry) is None:
        return
    struck = {
        (part.rank, part.cell): (geometry.layout_of(part), breakable)
        for part in parts_touching(geometry, area)
        if (breakable := part.feature.breakable) and (not breakable.by or kind in breakable.by)
    }
    for (_, cell), (layout, breakable) in struck.items():
        land.break_part(layout, *cell, breakable.leaves)
    for sound in dict.fromkeys(breakable.sound for _, breakable in struck.values()):
        context.sounds.play_effect(sound)
    for _, (column, row) in struck:
        context.events.emit("tile.broken", column=column, row=row)
