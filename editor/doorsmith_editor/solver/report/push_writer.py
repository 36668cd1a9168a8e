"""The pushes for a tour. A plan has only classes of arrangements, so this follows the blocks themselves."""

from collections.abc import Collection
from contextlib import suppress

from doorsmith.physics.box import Point
from doorsmith_editor.solver.reachability.blocks.arrangements import QUIET, Link
from doorsmith_editor.solver.search.blocks.regions import BlockRegions
from doorsmith_editor.solver.search.move_graph import MoveGraph
from doorsmith_editor.solver.search.moves import Move


class PushWriter:
    def __init__(self, graph: MoveGraph) -> None:
        self._graph = graph
        self._rooms: dict[str, _Room] = {}
        self._resets: Collection[str] = ()

    def steps_for(self, move: Move, resets: Collection[str]) -> list[str] | None:
        """The pushes that lead up to a move, and its own. None if there are none that do. Give it each move in turn."""
        scene, region = move.source
        steps: list[str] | None = []
        for each in self._resets:  # not sooner, since the last move's lines may have needed a point there
            self._rooms.pop(each, None)
        self._resets = resets
        if isinstance(divided := self._graph.scene_regions.get(scene), BlockRegions):
            if scene not in self._rooms:
                self._rooms[scene] = _Room(divided)
            if region > 0 and move.source not in self._graph.pages:
                steps = self._rooms[scene].follow(move)
        return steps

    def point_in(self, scene: str, region: int) -> Point:
        """Clear of the blocks as they lie now."""
        room = self._rooms.get(scene)
        return (room and room.point_in(region)) or self._graph.scene_regions[scene].point_in(region)


class _Room:
    def __init__(self, divided: BlockRegions) -> None:
        self._divided = divided
        self._puzzle = puzzle = divided.puzzle
        self._blocks = {puzzle.spots.of(block, block.box[:2]): block for block in puzzle.blocks}
        self._arrangement = puzzle.first
        self._node = 0

    def point_in(self, region: int) -> Point | None:
        is_there = self._divided.classes[self._node] == region
        return self._puzzle.floor.point_in(self._puzzle.graph.nodes[self._node].part) if is_there else None

    def follow(self, move: Move) -> list[str] | None:
        divided = self._divided
        for arrival in (arrival for arrival, region in divided.entrances.items() if region == move.source[1]):
            nodes = [each for each in self._puzzle.entries[self._arrangement].get(arrival, ()) if each is not None]
            if not nodes:
                return None
            self._node = max(nodes, key=lambda each: divided.classes[each] == abs(move.target[1]))
            return []
        if (links := self._way_to(move)) is None:
            return None
        steps = []
        for link in links:
            self._node = link.target
            self._arrangement = self._puzzle.graph.nodes[link.target].blocks
            if link.start and link.slide:
                self._blocks[link.slide.end] = block = self._blocks.pop(link.start)
                steps.append(f"push {block.id} {link.slide.direction}")
        return steps

    def _way_to(self, move: Move) -> list[Link] | None:
        """The fewest pushes within the class, and then the move's own link if it has one."""
        divided, graph = self._divided, self._puzzle.graph
        classes = divided.classes
        sources = divided.sources.get(move.action)
        targets = [
            each.target for each in divided.walks if each.source == move.source[1] and each.action is move.action
        ]
        if move.target[0] == move.source[0] and move.target[1] in targets:
            targets = [move.target[1]]
        ways: dict[int, list[Link]] = {self._node: []}
        waiting = [self._node]
        for node in waiting:
            if sources is not None:
                with suppress(KeyError):
                    if divided.doable(graph.nodes[node].part)[move.action] == sources[move.source[1]]:
                        return ways[node]
            for link in graph.links[node]:
                if classes[link.target] in targets and divided.action_of(node, link) is move.action:
                    return [*ways[node], link]
                if link.what is QUIET and classes[link.target] == classes[node] and link.target not in ways:
                    ways[link.target] = [*ways[node], link]
                    waiting.append(link.target)
        return None
