"""The change events that a document sends to its views."""

from dataclasses import dataclass
from typing import Any

from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.scene.tilemap import CellRect


@dataclass(frozen=True)
class ModelChanged:
    """A file's model was replaced. Parts that did not change are the same objects as in `before`."""

    source: Source[Any]
    before: Any

    def touches(self, *fields: str) -> bool:
        """Whether any of these fields changed."""
        return any(getattr(self.before, name) is not getattr(self.source.model, name) for name in fields)


@dataclass(frozen=True)
class CellsChanged:
    """Cells were painted."""

    source: SceneSource
    layer: str | None
    """None for the walls."""
    area: CellRect


@dataclass(frozen=True)
class FilesChanged:
    """A file joined or left the project. `source` is None for an asset."""

    source: Source[Any] | None


@dataclass(frozen=True)
class HistoryChanged:
    """A step was finished, undone or redone, or the project was saved."""


DocumentChange = ModelChanged | CellsChanged | FilesChanged | HistoryChanged
