"""Positions for the scenes' nodes in the graph view."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import count

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.analysis.layout.grid_embedding import embed_in_grid

NodePosition = tuple[int, int]
NODE_SIZE = (200, 150)
SPACING = (320, 240)
_CLEARANCE = (NODE_SIZE[0] + 40, NODE_SIZE[1] + 20)
_MAX_LAYERED = 16
"""Past this many scenes, layers grow into columns that are too tall to read, and take too long to order."""

_Cells = dict[SceneSource, tuple[float, float]]
_Links = dict[SceneSource, list[SceneSource]]


def manual_position(scene: SceneSource) -> NodePosition | None:
    return scene.model.editor.node if scene.model.editor else None


def group_of(scene: SceneSource) -> str | None:
    return scene.model.editor.group if scene.model.editor else None


def auto_layout(index: ProjectIndex) -> dict[SceneSource, NodePosition]:
    """Lay out every scene, with linked scenes close together and each group in a block of its own."""
    links = _links(index)
    groups = defaultdict(list)
    for scene in index.scenes:
        groups[group_of(scene)].append(scene)
    blocks = []
    for scenes in groups.values():
        inside = set(scenes)
        own = {scene: [other for other in links[scene] if other in inside] for scene in scenes}
        blocks.append(linked_layout(own))
    return {scene: (round(x * SPACING[0]), round(y * SPACING[1])) for scene, (x, y) in _packed(blocks, 0.5).items()}


def linked_layout(links: _Links) -> _Cells:
    """Positions on a grid of ones. `links` has each scene's neighbours once, both ways, and never itself."""
    return _packed([_laid_out(part, links) for part in _connected(links)], 0)


def node_positions(index: ProjectIndex, earlier: Mapping[SceneSource, NodePosition]) -> dict[SceneSource, NodePosition]:
    """A position for every scene: its manual one, or its `earlier` one so that it does not jump, or a free one."""
    nodes = {scene: node for scene in index.scenes if (node := manual_position(scene) or earlier.get(scene))}
    if not nodes:
        return auto_layout(index)
    if len(nodes) < len(index.scenes):
        space = _OccupiedSpace(nodes.values())
        links = _links(index)
        # A few placed nodes leave the layout as it was around them. Among many, a new one goes beside its neighbour.
        automatic = auto_layout(index) if 2 * len(nodes) <= len(index.scenes) else {}
        last = list(nodes.values())[-1]
        for scene in (each for part in _connected(links) for each in part if each not in nodes):
            beside = next((nodes[other] for other in links[scene] if other in nodes), last)
            nodes[scene] = space.take(automatic.get(scene, beside))
    return {scene: nodes[scene] for scene in index.scenes}


def free_position(taken: Iterable[NodePosition], near: NodePosition) -> NodePosition:
    """`near` if a node has room there, or else the nearest spot with room."""
    return _OccupiedSpace(taken).take(near)


class _OccupiedSpace:
    """A spatial hash of the nodes placed so far."""

    def __init__(self, taken: Iterable[NodePosition]) -> None:
        self._buckets: dict[NodePosition, list[NodePosition]] = defaultdict(list)
        for node in taken:
            self._buckets[_bucket(node)].append(node)

    def take(self, near: NodePosition) -> NodePosition:
        candidates = (
            (near[0] + across * SPACING[0], near[1] + down * SPACING[1])
            for ring in count()
            for across, down in _ring(ring)
        )
        node = next(filter(self._has_room, candidates))
        self._buckets[_bucket(node)].append(node)
        return node

    def _has_room(self, node: NodePosition) -> bool:
        column, row = _bucket(node)
        near = (each for i in (-1, 0, 1) for j in (-1, 0, 1) for each in self._buckets.get((column + i, row + j), ()))
        return all(abs(node[0] - x) > _CLEARANCE[0] or abs(node[1] - y) > _CLEARANCE[1] for x, y in near)


def _ring(steps: int) -> Iterator[NodePosition]:
    """The spots this many steps away: to the right and below first, since the graph reads that way."""
    for right, below in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
        yield from ((right * (steps - down), below * down) for down in range(steps + 1))


def _bucket(node: NodePosition) -> NodePosition:
    return node[0] // _CLEARANCE[0], node[1] // _CLEARANCE[1]


def _links(index: ProjectIndex) -> _Links:
    """Undirected links, without repeats or self-loops, on which the layering library does not terminate."""
    links: dict[SceneSource, dict[SceneSource, None]] = {scene: {} for scene in index.scenes}
    for link in index.links():
        a, b = index.by_id.get(link.origin or ""), index.by_id.get(link.to or "")
        if a and b and a is not b:
            links[a][b] = links[b][a] = None
    return {scene: list(others) for scene, others in links.items()}


def _connected(links: _Links) -> Iterator[list[SceneSource]]:
    """The connected components, each in breadth-first order."""
    seen: set[SceneSource] = set()
    for root in links:
        if root not in seen:
            seen.add(root)
            part = [root]
            for scene in part:
                part += [other for other in links[scene] if other not in seen]
                seen.update(links[scene])
            yield part


def _laid_out(part: list[SceneSource], links: _Links) -> _Cells:
    number = {scene: index for index, scene in enumerate(part)}
    neighbours = [[number[other] for other in links[scene]] for scene in part]
    if len(part) == 1:
        return {part[0]: (0, 0)}
    return dict(zip(part, embed_in_grid(neighbours) if len(part) > _MAX_LAYERED else _layered(neighbours), strict=True))


def _layered(neighbours: list[list[int]]) -> list[tuple[float, float]]:
    from fast_sugiyama import from_edges

    edges = sorted((a, b) for a, others in enumerate(neighbours) for b in others if a < b)
    points = {index: point for part, *_ in from_edges(edges, vertex_spacing=100) for index, point in part}
    return [(abs(points[index][1] - points[0][1]) / 100, points[index][0] / 100) for index in range(len(neighbours))]


def _packed(blocks: list[_Cells], gap: float) -> _Cells:
    """Pack blocks side by side, in rows about as wide as the result is high."""
    extents = []
    for block in blocks:
        xs, ys = zip(*block.values(), strict=True)
        extents.append((min(xs), min(ys), max(xs) - min(xs) + 1 + gap, max(ys) - min(ys) + 1 + gap))
    widest = max(3, 1.3 * math.sqrt(sum(width * height for *_, width, height in extents)))
    cells: _Cells = {}
    across = down = row_height = 0.0
    for block, (left, top, width, height) in zip(blocks, extents, strict=True):
        if across and across + width / 2 > widest:
            across = 0
            down = down + row_height
            row_height = 0
        cells |= {scene: (x - left + across, y - top + down) for scene, (x, y) in block.items()}
        across = across + width
        row_height = max(row_height, height)
    return cells
