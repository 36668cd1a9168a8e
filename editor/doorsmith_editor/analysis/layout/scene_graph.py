"""Where each scene's node stands in the graph."""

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
_ROOM = (NODE_SIZE[0] + 40, NODE_SIZE[1] + 20)
_MOST_LAYERED = 16
"""Past this many scenes, layers grow into columns that are too tall to read, and take too long to order."""

_Cells = dict[SceneSource, tuple[float, float]]
_Links = dict[SceneSource, list[SceneSource]]


def manual_position(scene: SceneSource) -> NodePosition | None:
    return scene.model.editor.node if scene.model.editor else None


def group_of(scene: SceneSource) -> str | None:
    return scene.model.editor.group if scene.model.editor else None


def auto_layout(survey: ProjectIndex) -> dict[SceneSource, NodePosition]:
    """Linked scenes stand together, from the startup scene on. Each group has a block of its own."""
    links, groups = _links(survey), defaultdict(list)
    for scene in survey.scenes:
        groups[group_of(scene)].append(scene)
    blocks = []
    for scenes in groups.values():
        inside = set(scenes)
        own = {scene: [other for other in links[scene] if other in inside] for scene in scenes}
        blocks.append(_packed([_laid_out(part, own) for part in _connected(own)], 0))
    return {scene: (round(x * SPACING[0]), round(y * SPACING[1])) for scene, (x, y) in _packed(blocks, 0.5).items()}


def node_positions(
    survey: ProjectIndex, earlier: Mapping[SceneSource, NodePosition]
) -> dict[SceneSource, NodePosition]:
    """Hand-placed nodes first, then the `earlier` ones, so that nothing jumps; other scenes go where there is room."""
    nodes = {scene: node for scene in survey.scenes if (node := manual_position(scene) or earlier.get(scene))}
    if not nodes:
        return auto_layout(survey)
    if len(nodes) < len(survey.scenes):
        floor, links = _Floor(nodes.values()), _links(survey)
        # A few placed nodes leave the layout as it was around them. Among many, a new one goes beside its neighbour.
        automatic = auto_layout(survey) if 2 * len(nodes) <= len(survey.scenes) else {}
        last = list(nodes.values())[-1]
        for scene in (each for part in _connected(links) for each in part if each not in nodes):
            beside = next((nodes[other] for other in links[scene] if other in nodes), last)
            nodes[scene] = floor.take(automatic.get(scene, beside))
    return {scene: nodes[scene] for scene in survey.scenes}


def free_position(taken: Iterable[NodePosition], near: NodePosition) -> NodePosition:
    """`near` if a node has room there, or else the nearest spot with room."""
    return _Floor(taken).take(near)


class _Floor:
    def __init__(self, taken: Iterable[NodePosition]) -> None:
        self._blocks: dict[NodePosition, list[NodePosition]] = defaultdict(list)
        for node in taken:
            self._blocks[_block(node)].append(node)

    def take(self, near: NodePosition) -> NodePosition:
        spots = (
            (near[0] + across * SPACING[0], near[1] + down * SPACING[1])
            for ring in count()
            for across, down in _ring(ring)
        )
        node = next(filter(self._has_room, spots))
        self._blocks[_block(node)].append(node)
        return node

    def _has_room(self, node: NodePosition) -> bool:
        column, row = _block(node)
        near = (each for i in (-1, 0, 1) for j in (-1, 0, 1) for each in self._blocks.get((column + i, row + j), ()))
        return all(abs(node[0] - x) > _ROOM[0] or abs(node[1] - y) > _ROOM[1] for x, y in near)


def _ring(steps: int) -> Iterator[NodePosition]:
    """The spots this many steps away: to the right and below first, since the graph reads that way."""
    for right, below in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
        yield from ((right * (steps - down), below * down) for down in range(steps + 1))


def _block(node: NodePosition) -> NodePosition:
    return node[0] // _ROOM[0], node[1] // _ROOM[1]


def _links(survey: ProjectIndex) -> _Links:
    """Either way, with no repeats and no self-loops: the layering library does not finish on those."""
    links: dict[SceneSource, dict[SceneSource, None]] = {scene: {} for scene in survey.scenes}
    for link in survey.links():
        a, b = survey.by_id.get(link.origin or ""), survey.by_id.get(link.to or "")
        if a and b and a is not b:
            links[a][b] = links[b][a] = None
    return {scene: list(others) for scene, others in links.items()}


def _connected(links: _Links) -> Iterator[list[SceneSource]]:
    """Each part in breadth-first order."""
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
    return dict(
        zip(part, embed_in_grid(neighbours) if len(part) > _MOST_LAYERED else _layered(neighbours), strict=True)
    )


def _layered(neighbours: list[list[int]]) -> list[tuple[float, float]]:
    from fast_sugiyama import from_edges

    edges = sorted((a, b) for a, others in enumerate(neighbours) for b in others if a < b)
    points = {index: point for part, *_ in from_edges(edges, vertex_spacing=100) for index, point in part}
    return [(abs(points[index][1] - points[0][1]) / 100, points[index][0] / 100) for index in range(len(neighbours))]


def _packed(blocks: list[_Cells], gap: float) -> _Cells:
    """Side by side, in rows about as wide as the whole is high."""
    extents = []
    for block in blocks:
        xs, ys = zip(*block.values(), strict=True)
        extents.append((min(xs), min(ys), max(xs) - min(xs) + 1 + gap, max(ys) - min(ys) + 1 + gap))
    widest = max(3, 1.3 * math.sqrt(sum(width * height for *_, width, height in extents)))
    cells: _Cells = {}
    across = down = row_height = 0.0
    for block, (left, top, width, height) in zip(blocks, extents, strict=True):
        if across and across + width / 2 > widest:
            across, down, row_height = 0, down + row_height, 0
        cells |= {scene: (x - left + across, y - top + down) for scene, (x, y) in block.items()}
        across, row_height = across + width, max(row_height, height)
    return cells
