"""Positions in a game, and the moves between them."""

from typing import NamedTuple

from doorsmith_editor.solver.actions.outcomes import Pairs
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.assumptions import Assumption, Chance, Step
from doorsmith_editor.solver.search.division import Route

Position = tuple[str, int]
"""A scene, and one of its regions. The negative of a region is the moment of arrival there.

A number from `FIRST_PAGE` on is a page of a dialogue that is open in some region.
"""
START: Position = ("", 0)
END: Position = ("", 1)
"""After a game over. It is an end that the designer meant, and so no trap."""

FIRST_PAGE = 1 << 40
DYING = 0
"""In place of a region. Every death in a scene passes through it, since what follows is the same for all."""


def is_dying(position: Position) -> bool:
    return position != START and position[1] == DYING


def is_in_play(position: Position) -> bool:
    return position != END and not is_dying(position)


class Move(NamedTuple):
    source: Position
    target: Position
    action: PlayerAction
    guard: Pairs
    writes: Pairs
    adds: Pairs
    assumption: Assumption | None
    route: Route | None = None

    @property
    def is_likely(self) -> bool:
        return not self.assumption or self.assumption.chance is Chance.LIKELY

    @property
    def step(self) -> Step | None:
        return self.assumption.step if self.assumption else None


class Threat(NamedTuple):
    """While its guard holds, something may cross the player's plans, so none of their moves there is proven."""

    guard: Pairs
    why: Assumption
