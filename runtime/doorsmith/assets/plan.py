"""Loading in steps, so that a loading screen can keep moving."""

from collections.abc import Callable, Generator, Iterable
from graphlib import CycleError, TopologicalSorter

from doorsmith.core.problems import suggestion


class CyclicDependency(ValueError):
    """Steps of a load plan wait for each other. The message names them."""


class LoadPlan:
    """Named steps, and what each waits for."""

    def __init__(self) -> None:
        self._work: dict[str, Callable[[], object]] = {}
        self._after: dict[str, tuple[str, ...]] = {}

    def add(self, name: str, work: Callable[[], object], after: Iterable[str] = ()) -> None:
        """Add a step. Those in `after` may be added later. Raises `ValueError` if the name is taken."""
        if name in self._work:
            raise ValueError(f"the plan already has a step {name!r}; give this one another name")
        if isinstance(after, str):
            raise TypeError(f"after is a list of names; write after=[{after!r}]")
        if not callable(work):
            raise TypeError(f"the work of {name!r} must be a function; pass it without calling it")
        self._after[name] = tuple(after)
        self._work[name] = work

    def validate(self) -> None:
        """Raises `CyclicDependency` for a cycle, and `ValueError` for a wait on a missing step. Loads nothing."""
        self.waves()

    def waves(self) -> list[list[str]]:
        """The names in groups, each waiting only for earlier groups, in the order added. Fails as `validate` does."""
        for name, after in self._after.items():
            for other in after:
                if other not in self._work:
                    hint = suggestion(other, self._work.keys() - {name})
                    raise ValueError(f"{name!r} waits for {other!r}, which is not in the plan{hint}")
        sorter = TopologicalSorter(self._after)
        try:
            sorter.prepare()
        except CycleError as error:
            cycle = " -> ".join(reversed(error.args[1]))
            raise CyclicDependency(f"these steps wait for each other: {cycle}; remove one of the waits") from None
        places = {name: place for place, name in enumerate(self._work)}
        waves = []
        while ready := sorter.get_ready():
            waves.append(sorted(ready, key=places.__getitem__))
            sorter.done(*ready)
        return waves

    def run(self) -> Generator[float, None, None]:
        """Do one step for each `next`, and yield the share done, ending at 1. An empty plan yields nothing.

        This call validates, and fixes the steps to run. An error in a step passes through and ends the run.
        """
        return _run([self._work[name] for wave in self.waves() for name in wave])


def _run(steps: list[Callable[[], object]]) -> Generator[float, None, None]:
    for done, work in enumerate(steps, 1):
        work()
        yield done / len(steps)
