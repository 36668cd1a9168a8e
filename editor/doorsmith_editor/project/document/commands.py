"""The primitive commands that every edit is made of.

A command holds the value that its target does not have at the moment, so one method, `swap`, does, undoes and redoes
it.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from doorsmith.core.problems import InputError
from doorsmith.model.io.project_files import ProjectFiles
from doorsmith.model.map.terrain_values import ValueGrid
from doorsmith.model.map.tiles import TileGrid
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.tilemap import CellRect, Mask
from doorsmith_editor.project.document.changes import CellsChanged, DocumentChange, FilesChanged, ModelChanged


class Command(Protocol):
    """A reversible change to a project."""

    @property
    def edited(self) -> Source[Any] | None:
        """The file whose content it changes."""

    def swap(self) -> DocumentChange:
        """Exchange the held value with the target's, and return the event that describes the change."""


@dataclass
class SetModel:
    """Replaces a file's model."""

    edited: Source[Any]
    model: Any

    def swap(self) -> DocumentChange:
        self.edited.model, self.model = self.model, self.edited.model
        return ModelChanged(self.edited, self.model)


@dataclass
class Reshape:
    """Replaces a scene's model and its arrays together, for edits that change the arrays' shapes."""

    edited: SceneSource
    model: SceneModel
    walls: Mask
    grids: dict[str, TileGrid]
    values: dict[str, ValueGrid] | None = None
    """None leaves the terrain values as they are."""

    def swap(self) -> DocumentChange:
        scene = self.edited
        held = (self.model, self.walls, self.grids)
        self.model = scene.model
        self.walls = scene.walls
        self.grids = scene.grids
        scene.model, scene.walls, scene.grids = held
        if self.values is not None:
            scene.values, self.values = self.values, scene.values
        return ModelChanged(scene, self.model)


@dataclass
class PaintCells:
    """Changes some cells of a layer, or of the walls if `layer` is None.

    It stores only those cells, so a stroke costs the same in a scene of any size.
    """

    edited: SceneSource
    layer: str | None
    ys: NDArray[np.intp]
    xs: NDArray[np.intp]
    values: NDArray[np.generic]

    def swap(self) -> DocumentChange:
        scene = self.edited
        ys = self.ys
        xs = self.xs
        values = self.values
        if self.layer is None:
            self.values = scene.walls[ys, xs]
            scene.walls[ys, xs] = values
        else:
            self.values = scene.grids[self.layer].cells[ys, xs]
            scene.grids[self.layer].put(ys, xs, values)
        area = CellRect(int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1)
        return CellsChanged(scene, self.layer, area)


@dataclass
class PaintValues:
    """Changes some of a terrain's values, as `PaintCells` does tiles."""

    edited: SceneSource
    terrain: str
    ys: NDArray[np.intp]
    xs: NDArray[np.intp]
    codes: NDArray[np.uint16]

    def swap(self) -> DocumentChange:
        cells = self.edited.values[self.terrain].cells
        self.codes, cells[self.ys, self.xs] = cells[self.ys, self.xs], self.codes
        return CellsChanged(self.edited, None, CellRect(0, 0, 0, 0))  # empty: other commands report the redrawn tiles


@dataclass
class AddOrRemove:
    """Adds a file to one of the project's collections, or removes it if it is there."""

    collection: dict[str, Any]
    source: Source[Any]
    edited = None

    def swap(self) -> DocumentChange:
        if self.collection.pop(self.source.path, None) is None:
            self.collection[self.source.path] = self.source
        return FilesChanged(self.source)


@dataclass
class MoveFile:
    """Gives a file another path in its collection. The source object stays the same, so that its tab stays open."""

    collection: dict[str, Any]
    source: Source[Any]
    path: str
    edited = None

    def swap(self) -> DocumentChange:
        del self.collection[self.source.path]
        self.source.path, self.path = self.path, self.source.path
        self.collection[self.source.path] = self.source
        return FilesChanged(self.source)


@dataclass
class AddAsset:
    """Adds an asset. Undoing it after a save leaves the file on disk, since assets are never deleted."""

    files: ProjectFiles
    path: str
    data: bytes
    added: bool = False
    edited = None

    def swap(self) -> DocumentChange:
        self.added = not self.added
        if self.added:
            self.files.unsaved[self.path] = self.data
        else:
            self.files.unsaved.pop(self.path, None)
        return FilesChanged(None)


@dataclass
class SetText:
    """Replaces the contents of a file that has no model, such as a tour."""

    files: ProjectFiles
    path: str
    data: bytes
    edited = None

    def swap(self) -> DocumentChange:
        files = self.files
        wanted = self.data
        with suppress(InputError):
            self.data = files.read(self.path)
        files.unsaved.pop(self.path, None)
        with suppress(InputError):
            if files.read(self.path) == wanted:
                return FilesChanged(None)
        files.unsaved[self.path] = wanted
        files.replaced.setdefault(self.path, files.read_disk(self.path))
        return FilesChanged(None)
