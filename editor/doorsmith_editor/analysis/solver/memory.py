"""The facts as one deed sees them. Reading one that is not known yet asks the caller to try each of its values."""

from collections.abc import Mapping, Sequence
from typing import Any

from doorsmith_editor.analysis.solver.facts import Fact, Facts

OF_A_SCENE = ("gone", "done", "off", "moved", "spawned", "population")


class UnknownFact(Exception):
    def __init__(self, fact: Fact) -> None:
        self.fact = fact


class UnmadeChoice(Exception):
    def __init__(self, options: int) -> None:
        self.options = options


class Impossible(Exception):
    """The deed cannot be done in this state."""


class Memory:
    """With `whole`, a fact that is not among the `known` has its first value, and nothing is capped."""

    def __init__(self, facts: Facts, known: Mapping[Fact, Any], choices: Sequence[int], whole: bool = False) -> None:
        self.writes: dict[Fact, Any] = {}
        self.adds: dict[Fact, int] = {}
        """Changes to counts that were never read, which so need not be tried at every value."""
        self.resets: set[str] = set()
        self._facts, self._known, self._choices, self._whole = facts, known, list(choices), whole

    def read(self, fact: Fact) -> Any:
        if fact not in self.writes:
            if fact[0] in OF_A_SCENE and fact[1] in self.resets:
                return self._facts.first(fact)
            if fact not in self._known and not self._whole:
                raise UnknownFact(fact)
            value = self._known[fact] if fact in self._known else self._facts.first(fact)
            if fact not in self.adds:
                return value
            self.write(fact, value + self.adds.pop(fact))
        return self.writes[fact]

    def write(self, fact: Fact, value: Any) -> None:
        self.adds.pop(fact, None)
        if not self._whole:
            value = self._facts.capped(fact, value)
        self.writes[fact] = max(value, 0) if fact[0] in ("item", "spawned", "population") else value

    def add(self, fact: Fact, amount: int) -> None:
        was_reset = fact[0] in OF_A_SCENE and fact[1] in self.resets
        # A gain and a loss do not simply sum, since a count stops at 0.
        if self._whole or was_reset or fact in self.writes or self.adds.get(fact, 0) * amount < 0:
            self.write(fact, self.read(fact) + amount)
        else:
            self.adds[fact] = self.adds.get(fact, 0) + amount

    def reset(self, scene: str) -> None:
        self.resets.add(scene)
        for changes in (self.writes, self.adds):
            for fact in [fact for fact in changes if fact[0] in OF_A_SCENE and fact[1] == scene]:
                del changes[fact]

    def choose(self, options: int) -> int:
        if not self._choices:
            raise UnmadeChoice(options)
        return self._choices.pop(0)
