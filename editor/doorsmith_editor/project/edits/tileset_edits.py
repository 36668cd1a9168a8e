"""Edits of a tileset. Scenes hold columns and rows, so an image that grows right or down leaves them as they are."""

from collections.abc import Hashable, Iterable
from pathlib import Path

from doorsmith.model.map.tileset import TileInfo, Tileset
from doorsmith.model.project.sources import Source
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits.library_edits import add_image
from doorsmith_editor.project.painting.cell_shapes import Cell

_LABELS = {"frames": "Animate a tile", "shapes": "Edit tile shapes", "surface": "Set the tiles' surface"}
_LABELS |= {"loops": "Animate a tile", "tags": "Set the tiles' tags", "props": "Set the tiles' props"}


def replace_image(document: Document, source: Source[Tileset], file: Path) -> None:
    """Copy an image into the project, and use it for a tileset. Raises `InputError`."""
    with document.history.step("Replace the tileset's image"):
        document.set_model(source, source.model.changed(image=add_image(document, file)), "")


def set_tiles(
    document: Document,
    source: Source[Tileset],
    cells: Iterable[Cell],
    field: str,
    value: object,
    merge: Hashable = None,
) -> None:
    """Set one field of some tiles. A value that is the default, or empty, is left out of the file."""
    tiles = dict(source.model.tiles)
    is_default = value is True if field == "loops" else not value
    for key in (f"{column},{row}" for column, row in cells):
        info = tiles.get(key, TileInfo())
        tiles[key] = info.without(field) if is_default else info.changed(**{field: value})
        if not tiles[key].model_fields_set:
            del tiles[key]
    if tiles != source.model.tiles:
        label = _LABELS.get(field, f"Mark tiles as {'' if value else 'not '}{field}")
        document.set_model(source, source.model.changed(tiles=tiles), label, merge)
