"""Merging the states of a graph that nothing outside it can tell apart (branching bisimulation)."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from graphlib import TopologicalSorter

from doorsmith_editor.solver.strong_components import strong_components

Steps = Sequence[Sequence[tuple[int, int]]]
"""From each state: a label and a target."""
SILENT = 0
"""The label of a step that has no effect, and can always be taken."""


def numbered(keys: Iterable[Hashable]) -> list[int]:
    """Equal keys get the same number, from 0 in the order in which they come."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def classes_of(kinds: Sequence[int], steps: Steps, pause: Callable[[], None]) -> list[int]:
    """For each state, its class. States of different `kinds` are never in one.

    What one state of a class can do, each can, after silent steps within the class.
    """
    silent = {
        state: [target for label, target in own if label == SILENT and kinds[target] == kinds[state]]
        for state, own in enumerate(steps)
    }
    heads = strong_components(silent)
    merged: dict[int, set[tuple[int, int]]] = {head: set() for head in heads.values()}
    for state, own in enumerate(steps):
        merged[heads[state]].update((label, heads[target]) for label, target in own)
    later = {
        head: [target for label, target in own if label == SILENT and target != head and kinds[target] == kinds[head]]
        for head, own in merged.items()
    }
    order = list(TopologicalSorter(later).static_order())
    classes = {head: kinds[head] for head in order}
    count = None
    while count != (count := len(set(classes.values()))):
        pause()
        options: dict[int, frozenset[tuple[int, int]]] = {}
        for head in order:
            mine = classes[head]
            steps_out = {(label, classes[target]) for label, target in merged[head]} - {(SILENT, mine)}
            options[head] = frozenset(steps_out).union(
                *(options[each] for each in later[head] if classes[each] == mine)
            )
        classes = dict(zip(order, numbered((classes[head], options[head]) for head in order), strict=True))
    return numbered(classes[heads[state]] for state in range(len(steps)))
