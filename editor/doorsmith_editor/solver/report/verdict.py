"""The solver's answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from doorsmith.core.problems import Problem
from doorsmith_editor.solver.assumptions import Assumption


@dataclass(frozen=True)
class Trap:
    scene: str
    """Where its tour ends."""
    message: str
    tour: str | None
    """None if it crosses a designer's passage that has no input."""
    origin: str
    entity: str | None
    """The scene and the entity of the fatal step."""
    lacking: tuple[str, ...] = ()
    """The items that every player has who can still win from there."""
    spent: str | None = None
    """The item that the fatal step uses up."""


class Unreached(NamedTuple):
    kind: str
    """scene, door or pickup."""
    scene: str
    entity: str | None
    message: str


class Remark(NamedTuple):
    text: str
    scene: str | None = None
    entity: str | None = None


class Cause(NamedTuple):
    """Why the game cannot be won."""

    root: Remark
    chain: tuple[Remark, ...] = ()
    """What needs what, from the goal back to the root."""


class IntentResult(NamedTuple):
    scene: str | None
    entity: str | None
    item: str | None
    """What it is about: an item, or else a scene or an entity in it."""
    number: int
    """Its index among the intents of that scene or item."""
    holds: bool | None
    message: str
    tour: str | None = None
    """The sequence break, which has been played."""


class Stage(NamedTuple):
    opened_by: str
    """The titles of items. Empty for the scenes that are open from the start."""
    scenes: tuple[str, ...]
    abilities: frozenset[str] = frozenset()
    """The gated ones that the player has by then."""


@dataclass
class Verdict:
    """Each answer is None until it is proven."""

    has_goal: bool = True
    winnable: bool | None = None
    can_get_stuck: bool | None = None
    tour: str | None = None
    traps: list[Trap] = field(default_factory=list)
    doubts: list[Assumption] = field(default_factory=list)
    """The steps that keep an answer undecided."""
    trusted: list[str] = field(default_factory=list)
    """The fights and the designer's notes that the answers take on trust."""
    unreached: list[Unreached] = field(default_factory=list)
    order: dict[str, int] = field(default_factory=dict)
    """For each scene that can be reached, its place in the order in which they open up, from 0."""
    stages: list[Stage] = field(default_factory=list)
    """The scenes, grouped by the items that open them."""
    causes: list[Cause] = field(default_factory=list)
    """Why there is no win. While that is undecided, they are why the solver found none."""
    intents: list[IntentResult] = field(default_factory=list)
    won_without_scripts: bool = False
    """Whether it was won with scripts left out that may change the game."""

    @property
    def is_undecided(self) -> bool:
        return self.winnable is not False and (self.can_get_stuck is None or (self.has_goal and self.winnable is None))

    @property
    def is_fine(self) -> bool:
        return not (self.is_undecided or self.winnable is False or self.can_get_stuck or self.broken_intents)

    @property
    def broken_intents(self) -> list[IntentResult]:
        return [each for each in self.intents if each.holds is False]

    @property
    def summary(self) -> str:
        """The headline, and whether intents are broken."""
        count = len(self.broken_intents)
        broken = f" {count} intents are broken." if count > 1 else " An intent is broken." * count
        return f"{self.headline}{broken}"

    @property
    def headline(self) -> str:
        if self.winnable is False:
            return "The game cannot be won."
        if self.has_goal and self.winnable is None:
            return "Undecided whether the game can be won."
        won = f"The game can be won{' with no scripts run' * self.won_without_scripts}"
        if self.can_get_stuck is None:
            return f"{won if self.has_goal else 'The game has no goal'}. Undecided whether the player can get stuck."
        stuck = "the player can get stuck" if self.can_get_stuck else "the player cannot get stuck"
        return (
            f"{won}, {'but' if self.can_get_stuck else 'and'} {stuck}."
            if self.has_goal
            else f"The game has no goal; {stuck}."
        )

    @property
    def reason(self) -> str:
        """The headline, and the cause or the first step in doubt."""
        if self.winnable is False and self.causes:
            return f"{self.headline} {self.causes[0].root.text}"
        return f"{self.headline} {self.doubts[0].text}" if self.is_undecided and self.doubts else self.summary

    @property
    def first_unreached(self) -> list[Unreached]:
        """Without what lies in a scene that is itself never reached."""
        lost = {each.scene for each in self.unreached if each.kind == "scene"}
        return [each for each in self.unreached if each.kind == "scene" or each.scene not in lost]

    def problems(self, game_file: str, scene_files: Mapping[str, str]) -> list[Problem]:
        """What is proven to be wrong with the game. `scene_files` go by the scenes' ids."""
        broken = [
            Problem("broken-intent", scene_files.get(x.scene or "", game_file), "", x.message, subject=x.entity)
            for x in self.broken_intents
        ]
        return [*self._faults(game_file, scene_files), *broken]

    def _faults(self, game_file: str, scene_files: Mapping[str, str]) -> list[Problem]:
        if self.winnable is False and self.causes:
            root = self.causes[0].root
            file = scene_files.get(root.scene or "", game_file)
            return [Problem("unwinnable", file, "goal" * (file == game_file), self.reason, subject=root.entity)]
        if self.winnable is False:
            return [
                Problem(
                    "unwinnable",
                    game_file,
                    "goal",
                    " ".join([self.headline, *(e.message for e in self.first_unreached[:1])]),
                )
            ]
        return [
            Problem(
                "trap",
                scene_files.get(trap.origin, game_file),
                "",
                f"The player can get stuck. {trap.message}",
                subject=trap.entity,
            )
            for trap in self.traps
        ]

    def as_data(self) -> dict[str, Any]:
        return {
            "winnable": self.winnable,
            "can_get_stuck": self.can_get_stuck,
            "reason": self.reason,
            "tour": self.tour,
            "traps": [{"scene": trap.scene, "message": trap.message, "tour": trap.tour} for trap in self.traps],
            "unknown": [*map(str, self.doubts), *self.trusted],
            "unreachable": [each._asdict() for each in self.unreached],
            "causes": [x.root._asdict() | {"chain": [each._asdict() for each in x.chain]} for x in self.causes],
            "intents": [{k: v for k, v in each._asdict().items() if k != "number"} for each in self.intents],
            "stages": [each._asdict() | {"abilities": sorted(each.abilities)} for each in self.stages],
        }
