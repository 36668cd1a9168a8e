"""The interface that a format's reader implements.

An import has three steps:

1. `convert.open_source(paths)` returns a `SourceReader` that joins those of the files. Its `offer` lists the options.
2. `SourceReader.levels(builder, options)` adds images, tilesets, terrains and notes to an `ImportBuilder`, and returns
   a `SourceLevel` for each scene, with its tiles, its walls and its objects.
3. `assembly.scenes.assemble` makes a game of those: ids, archetypes, places, the spawn, links, keys, the world's
   layout, edge doors and the graph. A reader does none of that.
"""

from typing import Protocol

from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.source import ImportOffer, ImportOptions, SourceLevel


class SourceReader(Protocol):
    """Parsed files."""

    @property
    def offer(self) -> ImportOffer: ...

    def levels(self, builder: ImportBuilder, options: ImportOptions) -> list[SourceLevel]:
        """Convert the file's levels.

        It may be called more than once, so it must not change the reader. It converts each level inside
        `builder.converting`. Raises `InputError`.
        """
