"""What a designer tells the solver about things that it cannot work out."""

from typing import Annotated

from doorsmith.model.game.intents import Intent
from doorsmith.model.schema.base import Boolean, Condition, ItemNeeded, Model, Name, RefersTo

Place = Annotated[Name, RefersTo("place")]


class Passage(Model):
    """A way between two places that takes an ability, such as a double jump."""

    start: Place
    """Where it begins."""
    end: Place
    """Where it comes out."""
    both_ways: Boolean = False
    """Whether it leads back too."""
    needs: ItemNeeded = None
    """An item that stands for the ability."""
    when: Condition = None
    """An expression that must be true."""
    input: str | None = None
    """Steps of a tour, split by semicolons, that take the bot from start to end, as in: hold right+jump 30; wait 20."""


class Fight(Model):
    """What it takes to beat an enemy."""

    enemy: Annotated[Name, RefersTo("target")]
    """The entity, or its archetype."""
    needs: ItemNeeded = None
    """An item without which it cannot be beaten."""
    when: Condition = None
    """An expression that must be true."""
    input: str | None = None
    """Steps of a tour, split by semicolons, that win the fight. If not given, the bot closes in and attacks."""


class SceneIntent(Intent):
    """What the player is meant to have before they get to this scene, or to an entity in it."""

    entity: Annotated[Name | None, RefersTo("target")] = None
    """The entity. If not given, it is about the scene."""


class Hints(Model):
    """Notes for the solver. They change nothing in play."""

    passages: tuple[Passage, ...] = ()
    """Ways that only an ability opens."""
    fights: tuple[Fight, ...] = ()
    """Enemies that only an item can beat."""
    intents: tuple[SceneIntent, ...] = ()
    """What the scene, or an entity in it, is meant to need. The solver looks for a way round each."""
