"""A scene's shapes and surfaces. The painter works in scene pixels."""

from dataclasses import replace
from weakref import WeakKeyDictionary

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from doorsmith.model.scene.geometry import Feature, Geometry, rectangle, scene_feature
from doorsmith.model.scene.tilemap import painted_surfaces
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.canvas.toolbox import ToolState
from doorsmith_editor.ui.rendering.features import draw_features, draw_handles

_MAX_CELLS = 20_000
_geometries: WeakKeyDictionary[CanvasScene, tuple[object, Geometry]] = WeakKeyDictionary()


def draw_shapes(painter: QPainter, canvas_scene: CanvasScene, visible: QRectF, tool_state: ToolState) -> None:
    """The scene's own always show, since nothing else tells of them. Those of tiles show with the walls."""
    model = canvas_scene.scene.model
    area = canvas_scene.cells_in(visible, None)
    shows_all = tool_state.tool == "shapes" or tool_state.on_walls or tool_state.show_walls
    painter.save()
    painter.scale(canvas_scene.dimensions.tile_size, canvas_scene.dimensions.tile_size)
    if shows_all and area.size[0] * area.size[1] <= _MAX_CELLS:
        draw_features(painter, _tile_geometry(canvas_scene).features(area))
    draw_features(painter, map(scene_feature, model.shapes))
    if model.open_bottom and model.movement == "platformer":
        width, height = canvas_scene.dimensions.size
        draw_features(
            painter, [Feature(rectangle(0, height, width, height + 0.5), "area", True, model.open_bottom.pit)]
        )
    if shape := tool_state.shape_in(canvas_scene.scene):
        draw_handles(painter, shape.points)
    painter.restore()


def _tile_geometry(canvas_scene: CanvasScene) -> Geometry:
    scene, tilemap = canvas_scene.scene, canvas_scene.tiles.tilemap
    tilesets = canvas_scene.session.art_cache.tile_catalogue.tilesets
    terrains = canvas_scene.session.project.terrains_by_id()
    key = scene.revision, id(tilemap), tilesets, terrains
    if canvas_scene not in _geometries or _geometries[canvas_scene][0] != key:
        tilemap = replace(tilemap, painted=painted_surfaces(scene.model, scene.values, terrains))
        _geometries[canvas_scene] = key, Geometry(tilemap, tilesets, scene.model.without("shapes"))
    return _geometries[canvas_scene][1]
