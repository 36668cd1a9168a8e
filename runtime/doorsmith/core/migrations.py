"""Bringing what an older Doorsmith stored up to date."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

Data = dict[str, Any]
Migration = Callable[[Data], Data]
"""From one version's JSON data to the next's. It reads nothing else, and once released it never changes."""


def migrated(data: Data, version: int, chain: Sequence[Migration]) -> Data:
    """`chain[0]` leads from version 1 to 2, and so on, so the present version is one more than its length."""
    for migration in chain[version - 1 :]:
        data = migration(deepcopy(data))
    return data
