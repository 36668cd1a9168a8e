"""Moving the edges of a hand-built scene, with all that is in it staying together."""

from doorsmith.model.layers import Layer
from doorsmith.model.sources import SceneSource
from doorsmith.model.terrain import Area, Measures
from doorsmith.model.tiles import TileGrid
from doorsmith_editor.project.commands import Reshape
from doorsmith_editor.project.document import Document
from doorsmith_editor.project.pieces import window
from doorsmith_editor.project.scene_edits import without_exact_sizes
from doorsmith_editor.project.zone_edits import shifted_zone


def resize(document: Document, scene: SceneSource, edges: Area) -> int:
    """`edges` counts from the present top left. Returns how many entities and places are left outside."""
    game, (dx, dy) = document.project.game.model, (-edges.left, -edges.top)
    old = scene.measures(game)
    if edges == Area(0, 0, *old.size):
        return 0

    def moved(point: tuple[float, float]) -> tuple[float, float]:
        return round(point[0] + dx, 4), round(point[1] + dy, 4)

    model = without_exact_sizes(scene.model, old).changed(size=edges.size)
    measures, layers, grids = Measures.of(model, game), list[Layer](), {}
    for layer in model.layers:
        grid, cell = scene.grids[layer.id], old.grid(layer)
        # A layer with a grid of its own moves by whole cells, and its offset takes up the rest.
        (left, spare_x), (top, spare_y) = divmod(-dx * old.tile_size, cell[0]), divmod(-dy * old.tile_size, cell[1])
        if spare_x or spare_y:
            layer = layer.changed(offset=(layer.offset[0] - spare_x, layer.offset[1] - spare_y))
        if layer.size or spare_x or spare_y:
            reach = zip(measures.pixel_size, layer.offset, cell, strict=True)
            layer = layer.changed(size=[max(1, -((offset - pixels) // side)) for pixels, offset, side in reach])
        layers.append(layer)
        grids[layer.id] = TileGrid(
            window(grid.cells, Area(0, 0, *measures.cells(layer)).moved(left, top)), grid.tilesets
        )
    fields = {
        "layers": layers,
        "places": {name: moved(point) for name, point in model.places.items()},
        "entities": [each if each.anchor else each.changed(pos=moved(each.pos)) for each in model.entities],
        "zones": [shifted_zone(zone, edges) for zone in model.zones],
    }
    model = model.changed(**{name: value for name, value in fields.items() if value})
    if model.editor and (world := model.editor.world):  # so that it stays put among its neighbours
        corner = world[0] - dx * old.tile_size, world[1] - dy * old.tile_size
        model = model.changed(editor=model.editor.changed(world=corner))
    with document.history.step("Resize the scene"):
        document.history.do(Reshape(scene, model, window(scene.walls, edges), grids))
    points = [*model.places.values(), *(each.pos for each in model.entities if not each.anchor)]
    return sum(not Area(0, 0, *edges.size).holds(*point) for point in points)
