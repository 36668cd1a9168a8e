"""Groups of nodes that all lead to each other."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

N = TypeVar("N", bound=Hashable)


def strong_components(edges: Mapping[N, Iterable[N]]) -> dict[N, N]:
    """For each node, one node that stands for its group. Every node must be a key. This is Kosaraju's method."""
    backward: dict[N, list[N]] = {node: [] for node in edges}
    finished: list[N] = []
    seen: set[N] = set()
    for root in edges:
        stack = [] if root in seen else [(root, iter(edges[root]))]
        seen.add(root)
        while stack:
            node, rest = stack[-1]
            for other in rest:
                backward[other].append(node)
                if other not in seen:
                    seen.add(other)
                    stack.append((other, iter(edges[other])))
                    break
            else:
                finished.append(stack.pop()[0])
    leaders: dict[N, N] = {}
    for root in reversed(finished):
        waiting = [root]
        while waiting:
            if (node := waiting.pop()) not in leaders:
                leaders[node] = root
                waiting += backward[node]
    return leaders
