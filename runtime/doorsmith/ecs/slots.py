"""Allocating rows of the columns to entities."""

from collections import Counter
from collections.abc import Callable, Iterable


class SlotPool:
    """Hands out slots, each with a generation that rises whenever its entity ends."""

    def __init__(self) -> None:
        self.generations: list[int] = []
        self._free: list[int] = []
        self._holds: Counter[int] = Counter()
        self._quarantined: set[int] = set()

    def __len__(self) -> int:
        return len(self.generations)

    @property
    def taken(self) -> int:
        """The slots that cannot be handed out now."""
        return len(self.generations) - len(self._free)

    def take(self) -> int:
        if self._free:
            return self._free.pop()
        self.generations.append(0)
        return len(self.generations) - 1

    def free(self, slot: int) -> None:
        if slot in self._holds:
            self._quarantined.add(slot)
        else:
            self._free.append(slot)

    def hold(self, slots: Iterable[int]) -> Callable[[], None]:
        """Keep these slots from being used again, even once their entities end, until the result is called."""
        held = list(slots)
        self._holds.update(held)

        def release() -> None:
            while held:
                slot = held.pop()
                self._holds[slot] -= 1
                if not self._holds[slot]:
                    del self._holds[slot]
                    if slot in self._quarantined:
                        self._quarantined.remove(slot)
                        self._free.append(slot)

        return release
