"""Steps between a scene's regions. What they imply needs no move of its own."""

from collections import defaultdict

from doorsmith_editor.solver.reachability.side_view.outlooks import Means
from doorsmith_editor.solver.reachability.side_view.scene_map import SceneMap


class Links:
    def __init__(self, scene_map: SceneMap) -> None:
        self._map = scene_map
        self._out: dict[int, list[tuple[int, Means]]] = defaultdict(list)
        self._reached: dict[tuple[int, Means], set[int]] = {}

    def add(self, source: int, target: int, means: Means) -> None:
        gates = {mark for mark in self._map.marks_of(target) if mark.kind in ("gate", "support")}
        own = self._map.marks_of(target)
        if not (means.any_gate or any(mark.kind != "gate" for mark in gates | (means.gates - own))):
            self._out[source].append((target, means._replace(gates=(means.gates - own) | gates)))
            self._reached.clear()

    def reached(self, source: int, means: Means) -> set[int]:
        """By steps that pass over nothing that matters."""
        if (source, means) not in self._reached:
            self._reached[source, means] = found = {source}
            waiting = [source]
            for region in waiting:
                for target, needed in self._out[region]:
                    if target not in found and needed.is_within(means):
                        found.add(target)
                        waiting += [target] if self.can_pass(target) else []
        return self._reached[source, means]

    def can_pass(self, region: int) -> bool:
        """Whether going through it has no effect."""
        first = self._map.regions[region][0]
        return first.is_firm and all(mark.kind == "gate" for mark in first.marks)
