"""What a mechanic or an action declares about itself. docs/mechanics.md adds one."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Generic, Literal, TypeVar

from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.base.facts import EventData, Facts
from doorsmith.mechanics.base.live import BotTask, LiveGame, Pilot
from doorsmith.model.project.tour import TourStep
from doorsmith.model.schema.base import Model

C = TypeVar("C", bound=Model)
Trigger = Literal["use", "touch", "strike"]


class ToTheSolver(Enum):
    """What a component or an action means to the solver."""

    NOTHING = "It changes nothing that the game's logic reads"
    SHARED = "The solver runs the same function as the game, over its own `GameFacts`"
    MODELLED = "It depends on time or space, and the solver has a model of it"
    UNKNOWN = "The solver has no model, and rules nothing out in a game that has it"


@dataclass(frozen=True)
class Mechanic(Generic[C]):
    """Each function is given the game, the entity, and the entity's component."""

    component: type[C]
    solver: ToTheSolver

    triggers: Callable[[C], Collection[Trigger]] = lambda _: ()
    """What the player can do to it."""
    is_ready: Callable[[Facts, Any, C], bool] = lambda game, entity, part: True
    """Whether doing that now would have any effect. If not, it shows no prompt."""
    respond: Callable[[Facts, Any, C], None] | None = None
    """It is `SHARED`, so it may use only the facts."""
    respond_live: Callable[[LiveGame, Entity, C], None] | None = None
    """In place of `respond`, for one that is `MODELLED`."""
    spends: Callable[[C], str | None] = lambda _: None
    """An item of which responding takes one, once."""
    removes_entity: Callable[[C], bool] = lambda _: False
    """Whether it can end its entity, or switch it off."""
    prompt: tuple[int, str] | None = None
    """A rank and a verb. Of an entity's components, the one with the lowest rank words the use prompt."""

    each_tick: Callable[[LiveGame, list[tuple[Entity, C]]], None] | None = None
    """Called after the player's uses and touches, with the active entities that have the component."""
    is_on: Callable[[LiveGame, Entity, C], bool] | None = None
    """While it is true, the sprite shows its clip named on."""

    tour_verbs: Mapping[str, Callable[[Pilot, TourStep], BotTask]] = field(default_factory=dict)
    bot_avoids: Callable[[LiveGame, Entity, C], bool] | None = None
    """Whether the bot keeps off it, unless it is sent there."""
    is_stepped_on: bool = False
    """Whether the bot uses it by walking onto it, though it has no trigger."""


@dataclass(frozen=True)
class ActionKind(Generic[C]):
    """Its function is given the game, the action, the entity that is `@self`, and the event that was heard."""

    model: type[C]
    solver: ToTheSolver
    run: Callable[[Facts, C, Any, EventData | None], object] | None = None
    """For one that is `SHARED`."""
    run_live: Callable[[LiveGame, C, Any, EventData | None], object] | None = None
    """For any other that takes no time."""
    branch: Callable[[Facts, C, Any, EventData | None], int | None] | None = None
    """In place of `run`, for one that holds other actions: which of its `branches` runs, if any."""
    needs_scene: bool = False
    """Whether it does nothing before the first scene has loaded."""
