"""The interface that doors, chests, switches and actions are written against. A run and the solver both provide it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypeVar

from doorsmith.model.logic.actions import Action
from doorsmith.model.schema.base import Facing
from doorsmith.scenes.state import SceneChange
from doorsmith.scenes.state_fields import StateField

EventData = Mapping[str, Any]


class HasId(Protocol):
    """An entity, as far as shared code may look at it."""

    @property
    def id(self) -> str: ...


E = TypeVar("E", bound=HasId, contravariant=True)


class Conditions(Protocol[E]):
    """The part of `GameFacts` that a gate reads."""

    def latch(self, name: str) -> bool: ...

    def holds(self, condition: str | None, me: E | None = None, event: EventData | None = None) -> bool: ...


class GameFacts(Conditions[E], Protocol[E]):
    """The game without time or distance. `me` is what `@self` stands for, and a `target` is a name as in a rule."""

    @property
    def scene_id(self) -> str | None: ...

    @property
    def entrance(self) -> str | None:
        """Where the player last arrived in this scene."""

    # Values

    def has(self, item: str | None) -> bool:
        """True for None, which is no item at all."""

    def has_at_least(self, item: str | None, count: int) -> bool:
        """True for None."""

    def has_room_for(self, item: str | None) -> bool:
        """Whether the player holds fewer than they can."""

    def add_item(self, item: str | None, count: int) -> None:
        """A negative count takes as many as there are."""

    def set_latch(self, name: str, on: bool) -> None: ...

    def set_variable(self, name: str, value: Any) -> None: ...

    def value(self, expression: str, me: E | None, event: EventData | None) -> Any:
        """None if it has no value."""

    def draw_lots(self, weights: Sequence[int], me: E | None) -> int:
        """The index of one of them, by chance."""

    def flag(self, entity: E, field: StateField[bool]) -> bool: ...

    def set_flag(self, entity: E, field: StateField[bool], on: bool = True) -> None: ...

    # Shops

    def open_shop(self, entity: E) -> None:
        """Once any dialogue or cutscene has ended."""

    def times_sold(self, entity: E, article: int) -> int: ...

    def count_sale(self, entity: E, article: int) -> None: ...

    # Events and time

    def run(self, actions: tuple[Action, ...], me: E | None, event: EventData | None = None) -> None: ...

    def emit(self, name: str) -> None: ...

    def announce(self, entity: E, name: str, **data: Any) -> None:
        """Send an event about an entity."""

    def defer(self, entity: E, work: Callable[[], object]) -> None:
        """Until the end of the tick, and only if the entity is still there."""

    def destroy_and_announce(self, entity: E, name: str, **data: Any) -> None:
        """At once, so call it from deferred work."""

    def set_timer(self, name: str, seconds: float) -> None: ...

    def start_timeline(self, name: str, me: E | None) -> None: ...

    def start_dialogue(self, entity: E) -> None: ...

    def change_scene(self, change: SceneChange, through: tuple[E, Facing] | None = None) -> bool:
        """At the end of the tick. `through` is an edge door, and its side. Gives False if there is no such scene."""

    def win(self) -> None: ...

    def show_screen(self, screen: str) -> None: ...

    def show_shop(self, target: str, me: E | None) -> None:
        """Open the first shop that `target` names."""

    # Entities

    def spawn(self, archetype: str, at: str | None, me: E | None) -> None: ...

    def destroy(self, target: str, me: E | None) -> None: ...

    def activate(self, target: str, me: E | None, on: bool | None) -> None:
        """None switches each the other way."""

    def hurt(self, target: str, me: E | None, amount: int, kind: str | None = None) -> None: ...

    # For show

    def play_sound(self, path: str | None) -> None: ...

    def notify(self, text: str) -> None:
        """Tell the player."""


Facts = GameFacts[Any]
"""Shared code passes entities on as it gets them, so it needs no type for them."""
