"""Where each scene's node stands in the graph."""

from collections.abc import Iterable, Mapping
from itertools import count

from doorsmith.model.sources import SceneSource
from doorsmith_editor.analysis.survey import Survey

Node = tuple[int, int]
NODE_SIZE = (200, 150)
SPACING = (320, 210)


def arranged(survey: Survey) -> dict[SceneSource, Node]:
    """A layered layout that runs from the startup scene to the right. Scenes with no doors go in rows below."""
    from fast_sugiyama import from_edges

    scenes = list(survey.scenes)
    number = {scene.model.id: index for index, scene in reversed(list(enumerate(scenes)))}
    neighbours: dict[int, set[int]] = {}
    for link in survey.links():
        # The library does not finish on repeated edges or self-loops, so there are none here.
        if link.origin in number and link.to in number and link.origin != link.to:
            neighbours.setdefault(number[link.origin], set()).add(number[link.to])
            neighbours.setdefault(number[link.to], set()).add(number[link.origin])
    rank = _breadth_first_ranks(neighbours)
    edges = sorted((a, b) for a in neighbours for b in neighbours[a] if rank[a] < rank[b])
    nodes: dict[SceneSource, Node] = {}
    top = 0
    for points, *_ in from_edges(edges, vertex_spacing=100) if edges else ():
        real = {int(index): point for index, point in points if index in neighbours}
        least, first = min(x for x, _ in real.values()), real[min(real, key=rank.__getitem__)][1]
        for index, (x, y) in real.items():
            nodes[scenes[index]] = round(abs(y - first) / 100 * SPACING[0]), top + round((x - least) / 100 * SPACING[1])
        top = max(y for _, y in nodes.values()) + SPACING[1]
    loose = [scene for scene in scenes if scene not in nodes]
    across = max(3, round(len(loose) ** 0.5))
    return nodes | {
        each: (index % across * SPACING[0], top + index // across * SPACING[1]) for index, each in enumerate(loose)
    }


def node_positions(survey: Survey, earlier: Mapping[SceneSource, Node]) -> dict[SceneSource, Node]:
    """Stored positions first, then the `earlier` ones, so that nothing jumps; other scenes go where there is room."""
    nodes = {}
    for scene in survey.scenes:
        if node := (scene.model.editor and scene.model.editor.node) or earlier.get(scene):
            nodes[scene] = node
    if not nodes:
        return arranged(survey)
    for scene in survey.scenes:
        if scene not in nodes:
            nodes[scene] = free_node(nodes.values(), min(nodes.values()))
    return nodes


def free_node(taken: Iterable[Node], near: Node) -> Node:
    """`near` if a node has room there, or else the first spot with room to its right and below."""
    others = list(taken)
    spots = (
        (near[0] + (ring - down) * SPACING[0], near[1] + down * SPACING[1])
        for ring in count()
        for down in range(ring + 1)
    )
    return next(
        (x, y)
        for x, y in spots
        if all(abs(x - other[0]) > NODE_SIZE[0] + 40 or abs(y - other[1]) > NODE_SIZE[1] + 20 for other in others)
    )


def _breadth_first_ranks(neighbours: Mapping[int, set[int]]) -> dict[int, int]:
    rank: dict[int, int] = {}
    for root in sorted(neighbours):
        waiting = [root]
        for node in waiting:
            if node not in rank:
                rank[node] = len(rank)
                waiting += sorted(neighbours[node] - rank.keys())
    return rank
