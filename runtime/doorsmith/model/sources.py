"""A project's files in memory: what the editor edits, and what the checks and the compiler read."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from doorsmith.core.files import decode_text
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.base import MAX_SIDE, FileModel
from doorsmith.model.components import Placement
from doorsmith.model.game import Game
from doorsmith.model.json_reader import KeyPath, locate, read_model
from doorsmith.model.json_writer import write_json
from doorsmith.model.layers import SETTINGS, with_project_layers
from doorsmith.model.limits import excess
from doorsmith.model.scene import Scene
from doorsmith.model.terrain import Mask, Measures, Terrain, walls_from_rows, walls_to_rows
from doorsmith.model.tiles import RowError, TileGrid
from doorsmith.model.values import ValueGrid

M = TypeVar("M", bound=FileModel)


@dataclass(eq=False)
class Source(Generic[M]):
    """One JSON file."""

    path: str
    model: M
    original: bytes | None = field(default=None, kw_only=True, repr=False)
    """The bytes that it was read from."""
    revision: int = field(default=0, kw_only=True)
    """Names its content: 0 as first read, another number for each edit, and the old number again after an undo."""

    def encode(self) -> bytes:
        return self.encoder()()

    def encoder(self) -> Callable[[], bytes]:
        """For its contents as they are now. Any thread may call that, at any later time."""
        if self.revision == 0 and (original := self.original) is not None:
            return lambda: original
        model = self.whole()
        return lambda: write_json(model.stored())

    def whole(self) -> M:
        """The model with all that the file holds."""
        return self.model


@dataclass(eq=False)
class SceneSource(Source[Scene]):
    """A scene. Its walls and tiles are held as arrays, and are left out of `model`."""

    walls: Mask
    grids: dict[str, TileGrid]
    """By layer id."""
    values: dict[str, ValueGrid] = field(default_factory=dict, kw_only=True)
    """By terrain id."""
    derived: dict[type, Any] = field(default_factory=dict, kw_only=True, repr=False)
    """What has been worked out from it, by kind. Whoever keeps something here checks that it is still true."""

    @classmethod
    def read(cls, path: str, data: bytes, game: Game) -> "SceneSource":
        """Raises `InputError`."""
        return cls.from_model(path, read_model(Scene, data, path), game, original=data)

    @classmethod
    def from_model(cls, path: str, scene: Scene, game: Game, original: bytes | None = None) -> "SceneSource":
        """Decode a scene's rows. Raises `InputError`."""

        def refusal(keys: KeyPath, message: str, code: str = "bad-grid") -> InputError:
            text = decode_text(original or write_json(scene.stored()), path)
            return InputError(Problem(code, path, locate(text, keys), message))

        drawn = (max(map(len, scene.walls), default=1) or 1, len(scene.walls) or 1)
        measures = Measures.of(scene, game, drawn)
        if too_much := excess(scene, game, measures):
            raise refusal(too_much[:1], too_much[1], "too-large")
        try:
            walls = walls_from_rows(scene.walls, *measures.size)
        except RowError as error:
            raise refusal(["walls", error.row], str(error)) from None
        grids: dict[str, TileGrid] = {}
        for index, layer in enumerate(scene.layers):
            if layer.id in grids:
                raise refusal(["layers", index, "id"], f"two layers have the id {layer.id!r}", "duplicate-id")
            if max(measures.cells(layer)) > MAX_SIDE:
                raise refusal(["layers", index, "grid"], f"a layer can be at most {MAX_SIDE} cells a side")
            try:
                grids[layer.id] = TileGrid.from_rows(layer.rows, *measures.cells(layer))
            except RowError as error:
                raise refusal(["layers", index, "rows", error.row], str(error)) from None
        values: dict[str, ValueGrid] = {}
        for index, painted in enumerate(scene.terrains):
            if painted.id in values:
                raise refusal(["terrains", index, "id"], f"the terrain {painted.id!r} is here twice", "duplicate-id")
            if max(size := measures.cells(painted.layout)) > MAX_SIDE:
                raise refusal(["terrains", index, "grid"], f"a terrain can be at most {MAX_SIDE} cells a side")
            try:
                values[painted.id] = ValueGrid.from_rows(painted.rows, *size)
            except RowError as error:
                raise refusal(["terrains", index, "rows", error.row], str(error)) from None
        bare = scene.without("walls")
        if values:
            bare = bare.changed(terrains=[painted.without("rows") for painted in scene.terrains])
        if layers := with_project_layers([layer.without("rows") for layer in scene.layers], game.layers):
            bare = bare.model_copy(update={"layers": layers})
            grids = {layer.id: grids.get(layer.id) or TileGrid.empty(*measures.cells(layer)) for layer in layers}
        return cls(path, bare, walls, grids, values=values, original=original)

    def whole(self) -> Scene:
        scene = self.model
        if self.walls.any():
            scene = scene.changed(walls=walls_to_rows(self.walls))
        if scene.layers:
            bare = [layer.without(*SETTINGS) if layer.shared else layer for layer in scene.layers]
            texts = [(layer, self.grids[layer.id].rows()) for layer in bare]
            scene = scene.changed(layers=[layer.changed(rows=rows) if rows else layer for layer, rows in texts])
        if scene.terrains:
            scene = scene.changed(terrains=[each.changed(rows=self.values[each.id].rows()) for each in scene.terrains])
        return scene

    def measures(self, game: Game) -> Measures:
        return Measures.of(self.model, game, (self.walls.shape[1], self.walls.shape[0]))

    def terrain(self, game: Game) -> Terrain:
        """A view of the arrays, not a copy."""
        layers = [(layer, self.grids[layer.id]) for layer in self.model.layers]
        return Terrain(self.measures(game), self.model.background, self.walls, layers)

    def entity(self, entity_id: str) -> Placement | None:
        return next((entity for entity in self.model.entities if entity.id == entity_id), None)
