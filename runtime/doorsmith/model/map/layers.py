"""Tile layers, and merging the project's shared layers into a scene's own."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Annotated, Literal

from pydantic import Field, JsonValue

from doorsmith.model.schema.base import Boolean, Integer, Model, Name, Number, Rate, Side, TileSide

Offset = Annotated[Integer, Field(ge=-(1 << 24), le=1 << 24)]
Drift = Annotated[Number, Field(ge=-4096, le=4096)]
Depth = Literal["below", "sorted", "above"]
SHARED_SETTINGS = ("name", "visible", "locked", "opacity", "depth", "parallax", "repeat", "drift")
"""The fields that a project layer sets for every scene."""


class ProjectLayer(Model):
    """A tile layer that every scene has."""

    id: Name
    """Unique among the layers."""
    name: Name | None = None
    """What the editor calls it. Its id if not given."""
    visible: Boolean = True
    """Whether it is drawn, in the editor and in the game."""
    locked: Boolean = False
    """Whether the editor's tools leave it alone."""
    opacity: Annotated[Number, Field(ge=0, le=1)] = 1.0
    """From 0, clear, to 1."""
    depth: Depth = "below"
    """Whether it is drawn below the entities, above them, or sorted among them by where each column of tiles ends."""
    parallax: tuple[Rate, Rate] = (1.0, 1.0)
    """How fast it scrolls, across and down: 1 is with the scene, less is farther away, and 0 stays with the view."""
    repeat: Literal["none", "x", "y", "both"] = "none"
    """Whether what is painted on it repeats, across or down."""
    drift: tuple[Drift, Drift] = (0.0, 0.0)
    """Pixels a second that it slides by itself, as clouds do. Only along the way that it repeats."""

    @property
    def repeats(self) -> tuple[bool, bool]:
        return self.repeat in ("x", "both"), self.repeat in ("y", "both")

    @property
    def moves(self) -> bool:
        """Whether it is only scenery, as its tiles are not drawn where they lie. A sorted layer never moves."""
        return self.depth != "sorted" and (self.parallax != (1, 1) or self.repeat != "none")

    @property
    def title(self) -> str:
        return self.name or self.id

    def settings(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in SHARED_SETTINGS if name in self.model_fields_set}


class Layer(ProjectLayer):
    """A grid of tiles."""

    shared: Boolean = False
    """Whether it is the game's layer of this id, which then gives all its settings but its grid and size."""
    grid: tuple[TileSide, TileSide] | None = None
    """Width and height of a cell, in pixels. The scene's tile size if not given."""
    offset: tuple[Offset, Offset] = (0, 0)
    """From the scene's top left to the layer's, in pixels."""
    size: tuple[Side, Side] | None = None
    """Columns and rows. Enough to cover the scene if not given."""
    backdrop: Boolean = False
    """Whether it is a picture behind the scene. It is drawn as any layer is, but not by `render --tiles-only`."""
    markers: Boolean = False
    """Whether only the editor draws it, while it is the chosen layer. Its tiles still block, and their surfaces act."""
    drawn_by: tuple[Name, Name] | None = None
    """The terrain, and the art of it, whose rules redraw this layer wherever the terrain is painted."""
    props: dict[str, JsonValue] = {}
    """The designer's own data, for scripts and other engines."""
    rows: tuple[str, ...] = ()
    """The tiles, one run-length text a row."""


def layers_without_rows(own: Sequence[Layer], project: tuple[ProjectLayer, ...]) -> tuple[Layer, ...]:
    """`with_project_layers`, less the rows. Scenes that only paint on the project's layers share one result."""
    if all(layer.shared and layer.model_fields_set <= {"id", "shared", "rows"} for layer in own):
        return _shared_layers(tuple(layer.id for layer in own), project)
    return with_project_layers([layer.without("rows") for layer in own], project)


@lru_cache(maxsize=64)
def _shared_layers(ids: tuple[str, ...], project: tuple[ProjectLayer, ...]) -> tuple[Layer, ...]:
    return with_project_layers([Layer(id=name, shared=True) for name in ids], project)


def with_project_layers(own: Sequence[Layer], project: Sequence[ProjectLayer]) -> tuple[Layer, ...]:
    """A scene's layers with the project's among them, in the project's order and with its settings.

    A layer of the scene's own hides the project's of the same id. One that the project lacks becomes the scene's own.
    """
    hidden = {layer.id for layer in own if not layer.shared}
    wanted = {layer.id: layer for layer in project if layer.id not in hidden}
    layers = [layer.without("shared") if layer.shared and layer.id not in wanted else layer for layer in own]
    present = {layer.id: layer for layer in layers if layer.shared}
    slots = [index for index, layer in enumerate(layers) if layer.shared]
    if len(slots) > len(present):
        return tuple(layers)  # an id is used twice, which whoever reads the scene reports
    for slot, name in zip(slots, (name for name in wanted if name in present), strict=True):
        layers[slot] = present[name].without(*SHARED_SETTINGS).model_copy(update=wanted[name].settings())
    position = slots[0] if slots else len(list(takewhile(lambda layer: layer.backdrop, layers)))
    for name, definition in wanted.items():
        if name not in present:
            layers.insert(position, Layer(id=name, shared=True).changed(**definition.settings()))
        position = [layer.id for layer in layers].index(name) + 1
    return tuple(layers)
