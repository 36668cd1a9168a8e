"""Edits of tile layers. One that the project shares changes in every scene at once."""

from collections.abc import Hashable, Sequence

from doorsmith.model.map.layers import SHARED_SETTINGS, Layer, ProjectLayer, with_project_layers
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.naming import random_id, unique_name
from doorsmith_editor.project.edits.scene_edits import set_scene


def add_layer(document: Document, scene: SceneSource, above: str | None = None) -> Layer:
    layers = list(scene.model.layers)
    index = next((index + 1 for index, layer in enumerate(layers) if layer.id == above), len(layers))
    layer = Layer(id=random_id("layer", scene.grids), name=unique_name("Layer", (layer.title for layer in layers)))
    if index and layers[index - 1].depth == "above":
        layer = layer.changed(depth="above")
    layers.insert(index, layer)
    set_scene(document, scene, scene.model.changed(layers=layers), "Add layer")
    return layer


def set_layer(document: Document, scene: SceneSource, layer: Layer, label: str, merge: Hashable = None) -> None:
    with document.history.step(label, merge):
        if layer.shared:
            _set_project_layers(document, [_definition(layer) if x.id == layer.id else x for x in _shared(document)])
        else:
            _set_layers(document, scene, [layer if each.id == layer.id else each for each in scene.model.layers])


def set_layer_size(document: Document, scene: SceneSource, layer_id: str, size: tuple[int, int] | None) -> None:
    """Set a layer's columns and rows in this scene alone, even if it is shared. With None it covers the scene."""
    layers = [
        each if each.id != layer_id else each.changed(size=size) if size else each.without("size")
        for each in scene.model.layers
    ]
    with document.history.step("Set the layer's size"):
        _set_layers(document, scene, layers)


def painted_size(scene: SceneSource, layer_id: str) -> tuple[int, int]:
    """The fewest columns and rows that hold all of a layer's tiles. For an empty one, those that it has."""
    cells = scene.grids[layer_id].cells
    rows, columns = cells.nonzero()
    return (int(columns.max()) + 1, int(rows.max()) + 1) if rows.size else (cells.shape[1], cells.shape[0])


def delete_layer(document: Document, scene: SceneSource, layer: Layer) -> None:
    """Delete a layer. If it is shared, other scenes that have tiles on it keep it as their own."""
    with document.history.step("Delete layer"):
        _set_layers(document, scene, [each for each in scene.model.layers if each.id != layer.id])
        if layer.shared:
            set_shared(document, scene, layer, False)


def shift_layer(document: Document, scene: SceneSource, layer_id: str, by: int) -> None:
    """Move a layer up (1) or down (-1) the stack."""
    layers = list(scene.model.layers)
    index = [layer.id for layer in layers].index(layer_id)
    if 0 <= index + by < len(layers):
        one, other = layers[index], layers[index + by]
        layers[index] = other
        layers[index + by] = one
        with document.history.step("Reorder layers"):
            _set_layers(document, scene, layers)
            if one.shared and other.shared:
                swap = {one.id: _definition(other), other.id: _definition(one)}
                _set_project_layers(document, [swap.get(each.id, each) for each in _shared(document)])


def set_shared(document: Document, scene: SceneSource, layer: Layer, shared: bool) -> None:
    """Share a layer with every scene, or stop sharing it.

    Sharing takes over layers of the same id. After unsharing, only this scene and those with tiles on the layer keep
    it.
    """
    definitions = [each for each in _shared(document) if each.id != layer.id]
    if shared:
        ids = [each.id for each in scene.model.layers]
        lower = ids[: ids.index(layer.id)]
        index = max((index + 1 for index, each in enumerate(definitions) if each.id in lower), default=0)
        definitions.insert(index, _definition(layer))
    with document.history.step("Share layer" if shared else "Stop sharing layer"):
        for other in document.project.scenes.values():
            layers = other.model.layers
            if shared:
                _set_layers(document, other, [x.changed(shared=True) if x.id == layer.id else x for x in layers])
            elif other is not scene and layer.id in other.grids and not other.grids[layer.id].cells.any():
                _set_layers(document, other, [x for x in layers if not (x.id == layer.id and x.shared)])
        _set_project_layers(document, definitions)


def _shared(document: Document) -> tuple[ProjectLayer, ...]:
    return document.project.game.model.layers


def _definition(layer: Layer) -> ProjectLayer:
    settings = layer.model_dump(include=set(SHARED_SETTINGS), exclude_defaults=True)
    return ProjectLayer(id=layer.id, **settings)


def _set_project_layers(document: Document, definitions: Sequence[ProjectLayer]) -> None:
    game = document.project.game
    document.set_model(
        game, game.model.changed(layers=definitions) if definitions else game.model.without("layers"), ""
    )
    for scene in document.project.scenes.values():
        _set_layers(document, scene, with_project_layers(scene.model.layers, definitions))


def _set_layers(document: Document, scene: SceneSource, layers: Sequence[Layer]) -> None:
    if tuple(layers) != scene.model.layers:
        set_scene(document, scene, scene.model.changed(layers=layers), "Edit layers")
