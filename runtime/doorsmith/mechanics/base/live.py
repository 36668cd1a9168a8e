"""What a run offers its mechanics, beyond the facts that the solver has too."""

from collections.abc import Callable, Iterator
from typing import Protocol

from doorsmith.core.input import Input
from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity
from doorsmith.effects.camera import Camera
from doorsmith.effects.one_shot_clips import OneShotClips
from doorsmith.mechanics.base.facts import GameFacts
from doorsmith.physics.box import Box, Point
from doorsmith.scenes.context import Actor, RunContext

BotTask = Iterator[None]
"""Each item asks for one tick to be run."""


def ticks_in(seconds: float) -> int:
    return round(seconds / TICK)


class LiveGame(GameFacts[Entity | Actor], Protocol):
    @property
    def context(self) -> RunContext: ...

    @property
    def camera(self) -> Camera: ...

    @property
    def clips(self) -> OneShotClips: ...

    @property
    def player_is_dead(self) -> bool: ...

    def heal(self, entity: Entity, amount: int | None) -> None:
        """None gives all its health back."""

    def attack(self, entity: Entity, aim: Point | None) -> None: ...

    def lift_or_throw(self, entity: Entity) -> None: ...

    def save(self, slot: str) -> None: ...


class Pilot(Protocol):
    """The autopilot, as a mechanic's tour verb drives it."""

    @property
    def game(self) -> LiveGame: ...

    @property
    def input(self) -> Input: ...

    def targets(self, name: str) -> list[Entity]:
        """The entity, or the archetype's instances. A name such as rat# means the spawned ones, the newest first."""

    def nearest(self, entities: list[Entity]) -> Entity | None: ...

    def walk_to(self, point: Point) -> BotTask: ...

    def come_beside(self, entity: Entity) -> BotTask: ...

    def come_to(self, where: Callable[[], Box | None], arrived: Callable[[Box, Box], bool]) -> BotTask:
        """Until `arrived` holds for the player's box and the target's. `where` gives None once that is gone."""

    def use(self, entity: Entity) -> BotTask: ...


class NoWayError(Exception):
    """The target cannot be walked to."""


class StepError(Exception):
    """A step of a tour cannot be done. The message says why."""
