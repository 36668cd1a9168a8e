"""Merging the order of a list whose members have been matched."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
_Gap = tuple[int, int]
"""The base's indices of the members before and after something that was added."""


@dataclass
class MergedOrder(Generic[K]):
    keys: list[K]
    """Those of all three lists, the deleted ones too."""
    is_reordered: bool
    both_reordered: bool
    """In different ways."""
    added_to_reordered: bool
    """One side added a member among others that the other side reordered."""
    additions_overlap: bool
    """One side added a member in or beside a stretch that the other replaced, so which comes first is not known."""


def merged_order(base: Sequence[K], ours: Sequence[K], theirs: Sequence[K], prefer_ours: bool = True) -> MergedOrder[K]:
    """That of the side that reordered, with each side's additions after their neighbours, ours first."""
    index = {key: position for position, key in enumerate(base)}
    mine, other = ([index[key] for key in side if key in index] for side in (ours, theirs))
    moved_mine, moved_other = mine != sorted(mine), other != sorted(other)
    lead = mine if moved_mine and (prefer_ours or not moved_other) else other
    kept, previous = set(lead), -1
    deleted_after: dict[int, list[int]] = defaultdict(list)
    for position in index.values():
        if position in kept:
            previous = position
        else:
            deleted_after[previous].append(position)
    spine = [each for position in (-1, *lead) for each in (position, *deleted_after[position])]

    my_gaps, other_gaps = _gaps(ours, index, len(base)), _gaps(theirs, index, len(base))
    mine_after, other_after = _by_start(my_gaps), _by_start(other_gaps)
    keys: list[K] = []
    for position in spine:
        keys += base[position : position + 1] if position >= 0 else []
        keys += _interleaved(mine_after.get(position, []), other_after.get(position, []))

    shared = set(mine) & set(other)
    differ = [each for each in mine if each in shared] != [each for each in other if each in shared]
    only_mine = {gap for key, gap in my_gaps.items() if key not in other_gaps}
    only_other = {gap for key, gap in other_gaps.items() if key not in my_gaps}
    return MergedOrder(
        list(dict.fromkeys(keys)),
        is_reordered=moved_mine or moved_other,
        both_reordered=moved_mine and moved_other and differ,
        added_to_reordered=bool((moved_mine and only_other) or (moved_other and only_mine)),
        additions_overlap=any(a != b and a[0] < b[1] and b[0] < a[1] for a in only_mine for b in only_other),
    )


def _by_start(gaps: dict[K, _Gap]) -> dict[int, list[K]]:
    found = defaultdict(list)
    for key, (before, _) in gaps.items():
        found[before].append(key)
    return found


def _interleaved(first: list[K], second: list[K]) -> list[K]:
    """Each in its own order around what they share. Some come twice, and only the first time counts."""
    positions, start, keys = {key: at for at, key in enumerate(second)}, 0, list[K]()
    for key in first:
        if (at := positions.get(key, -1)) >= start:
            keys += second[start:at]
            start = at
        keys.append(key)
    return keys + second[start:]


def _gaps(side: Sequence[K], index: dict[K, int], end: int) -> dict[K, _Gap]:
    """Of each member that the side added."""
    gaps: dict[K, _Gap] = {}
    before, waiting = -1, list[K]()
    for key in side:
        if key in index:
            gaps |= dict.fromkeys(waiting, (before, index[key]))
            before, waiting = index[key], []
        else:
            waiting.append(key)
    return gaps | dict.fromkeys(waiting, (before, end))
