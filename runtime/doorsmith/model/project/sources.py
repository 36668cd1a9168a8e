"""A project's files in memory: what the editor edits, and what the checks and the compiler read."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from doorsmith.core.files import decode_text
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.components.entity import Placement
from doorsmith.model.game.settings import GameModel
from doorsmith.model.io.json_reader import KeyPath, locate_path, read_model
from doorsmith.model.io.json_writer import write_json
from doorsmith.model.map.deferred_tiles import DeferredGrid, will_decode
from doorsmith.model.map.layers import SHARED_SETTINGS, layers_without_rows
from doorsmith.model.map.terrain_values import ValueGrid
from doorsmith.model.map.tiles import RowError, TileGrid
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.size_limits import size_violation
from doorsmith.model.scene.tilemap import Mask, SceneSize, Tilemap, walls_from_rows, walls_to_rows
from doorsmith.model.schema.base import MAX_SIDE, FileModel

M = TypeVar("M", bound=FileModel)


@dataclass(eq=False)
class Source(Generic[M]):
    """One JSON file of a project: its path and its current model."""

    path: str
    model: M
    original: bytes | None = field(default=None, kw_only=True, repr=False)
    """The bytes that it was read from."""
    revision: int = field(default=0, kw_only=True)
    """Identifies its content: 0 as first read, a new number for each edit, and the old number again after an undo."""

    def encode(self) -> bytes:
        return self.encoder()()

    def encoder(self) -> Callable[[], bytes]:
        """A function that encodes the current contents. It may be called later, from any thread."""
        if self.revision == 0 and (original := self.original) is not None:
            return lambda: original
        model = self.full_model()
        return lambda: write_json(model.stored())

    def full_model(self) -> M:
        """The model as the file stores it, including any data that is kept outside `model`."""
        return self.model


@dataclass(eq=False)
class SceneSource(Source[SceneModel]):
    """A scene. Its walls and tiles are held as arrays, and are left out of `model`."""

    walls: Mask
    grids: dict[str, TileGrid]
    """By layer id."""
    values: dict[str, ValueGrid] = field(default_factory=dict, kw_only=True)
    """By terrain id."""
    derived: dict[type, Any] = field(default_factory=dict, kw_only=True, repr=False)
    """Caches of derived data, keyed by the cache's class. Each cache checks for itself whether it is stale."""

    @classmethod
    def read(cls, path: str, data: bytes, game: GameModel) -> "SceneSource":
        """Parse a scene's file. Raises `InputError`."""
        return cls.from_model(path, read_model(SceneModel, data, path), game, original=data)

    @classmethod
    def from_model(cls, path: str, scene: SceneModel, game: GameModel, original: bytes | None = None) -> "SceneSource":
        """Check a scene's rows, which may be decoded later. Raises `InputError`."""

        def error_at(keys: KeyPath, message: str, code: str = "bad-grid") -> InputError:
            text = decode_text(original or write_json(scene.stored()), path)
            return InputError(Problem(code, path, locate_path(text, keys), message))

        size_of_walls = (max(map(len, scene.walls), default=1) or 1, len(scene.walls) or 1)
        dimensions = SceneSize.of(scene, game, size_of_walls)
        if violation := size_violation(scene, game, dimensions):
            raise error_at(violation[:1], violation[1], "too-large")
        try:
            walls = walls_from_rows(scene.walls, *dimensions.size)
        except RowError as error:
            raise error_at(["walls", error.row], str(error)) from None
        grids: dict[str, TileGrid] = {}
        texts = [(layer.rows, *dimensions.cells(layer)) for layer in scene.layers]
        make_grid = DeferredGrid if will_decode(texts) else TileGrid.from_rows
        for index, (layer, (rows, width, height)) in enumerate(zip(scene.layers, texts, strict=True)):
            if layer.id in grids:
                raise error_at(["layers", index, "id"], f"two layers have the id {layer.id!r}", "duplicate-id")
            if max(width, height) > MAX_SIDE:
                raise error_at(["layers", index, "grid"], f"a layer can be at most {MAX_SIDE} cells a side")
            try:
                grids[layer.id] = make_grid(rows, width, height)
            except RowError as error:
                raise error_at(["layers", index, "rows", error.row], str(error)) from None
        values: dict[str, ValueGrid] = {}
        for index, painted in enumerate(scene.terrains):
            if painted.id in values:
                raise error_at(["terrains", index, "id"], f"the terrain {painted.id!r} is here twice", "duplicate-id")
            if max(size := dimensions.cells(painted.layout)) > MAX_SIDE:
                raise error_at(["terrains", index, "grid"], f"a terrain can be at most {MAX_SIDE} cells a side")
            try:
                values[painted.id] = ValueGrid.from_rows(painted.rows, *size)
            except RowError as error:
                raise error_at(["terrains", index, "rows", error.row], str(error)) from None
        without_rows = scene.without("walls")
        if values:
            without_rows = without_rows.changed(terrains=[painted.without("rows") for painted in scene.terrains])
        if layers := layers_without_rows(scene.layers, game.layers):
            without_rows = without_rows.model_copy(update={"layers": layers})
            grids = {layer.id: grids.get(layer.id) or TileGrid.empty(*dimensions.cells(layer)) for layer in layers}
        return cls(path, without_rows, walls, grids, values=values, original=original)

    def full_model(self) -> SceneModel:
        scene = self.model
        if self.walls.any():
            scene = scene.changed(walls=walls_to_rows(self.walls))
        if scene.layers:
            without_rows = [layer.without(*SHARED_SETTINGS) if layer.shared else layer for layer in scene.layers]
            texts = [(layer, self.grids[layer.id].rows()) for layer in without_rows]
            scene = scene.changed(layers=[layer.changed(rows=rows) if rows else layer for layer, rows in texts])
        if scene.terrains:
            scene = scene.changed(terrains=[each.changed(rows=self.values[each.id].rows()) for each in scene.terrains])
        return scene

    def dimensions(self, game: GameModel) -> SceneSize:
        return SceneSize.of(self.model, game, (self.walls.shape[1], self.walls.shape[0]))

    def tilemap(self, game: GameModel) -> Tilemap:
        """The scene's tilemap, which shares this source's arrays."""
        layers = [(layer, self.grids[layer.id]) for layer in self.model.layers]
        return Tilemap(self.dimensions(game), self.model.background, self.walls, layers)

    def entity(self, entity_id: str) -> Placement | None:
        return next((entity for entity in self.model.entities if entity.id == entity_id), None)
