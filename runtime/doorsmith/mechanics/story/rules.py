"""Running the rules of the game, the scene and the entities, and stopping those that set each other off for ever."""

from collections import Counter, deque
from collections.abc import Iterator
from typing import NamedTuple

from doorsmith.core.events import Event
from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.base.live import LiveGame
from doorsmith.mechanics.story.actions import run_actions
from doorsmith.model.identity.uids import rule_identity
from doorsmith.model.logic.rules import Rule
from doorsmith.scenes.context import Actor, RunContext

MOST_ROUNDS = 100
"""How often a rule may set itself off, directly or through others, with no time passing."""
MOST_SCENE_CHANGES = 3
"""The same for a round that changes scene, which the player would have to sit through."""


class _BoundRule(NamedTuple):
    rule: Rule
    home: str
    """The scene, or the scene and the entity, whose rule it is. Empty for the game's."""
    number: int
    me: Actor | None

    @property
    def name(self) -> str:
        return f"rule {self.number} of {self.home or 'the game'} (on {self.rule.on})"

    @property
    def once_latch(self) -> str:
        return once_latch(self.home, self.rule)


def once_latch(home: str, rule: Rule) -> str:
    """The latch that is set once the rule has fired."""
    return f"once:{home}:{rule_identity(rule)}"


def has_rule_for(context: RunContext, entity: Entity, name: str) -> bool:
    """Whether a rule would fire, were this event sent about this entity."""
    event = Event(name, {"entity": entity.id, "archetype": entity.archetype})
    return any(_applies(context, bound, event) for bound in _rules_for(context, event))


def is_listened_for(context: RunContext, name: str) -> bool:
    """Whether a script or a rule, whatever its condition, waits for an event that is about no entity."""
    return context.events.has_listeners(name) or any(_rules_for(context, Event(name)))


class RuleSystem:
    """The game's rules hear an event first, then the scene's, then the entities', each in listed order.

    An event that an action causes waits until the rules for the present one have run.
    """

    def __init__(self, game: LiveGame) -> None:
        self._game = game
        self._context = context = game.context
        self._waiting: deque[tuple[Event, list[_BoundRule], tuple[str, ...]]] = deque()
        self._causes: tuple[str, ...] | None = None
        """While a rule runs: those that led to it, and then itself."""
        self._last_scene_change: tuple[int, tuple[str, ...]] = (-1, ())
        """The tick and the causes of the last change of scene that a rule asked for."""
        context.events.on("*", self._on_event)

    def _on_event(self, event: Event) -> None:
        context = self._context
        if not (rules := list(_rules_for(context, event))):
            return
        travelled = event.name.startswith("scene.") and self._last_scene_change[0] == context.state.tick
        self._waiting.append((event, rules, self._causes or (self._last_scene_change[1] if travelled else ())))
        if self._causes is None:
            try:
                self._run_waiting()
            finally:
                self._causes = None
                self._waiting.clear()

    def _run_waiting(self) -> None:
        context = self._context
        rounds = Counter[str]()
        while self._waiting:
            event, rules, causes = self._waiting.popleft()
            for bound in rules:
                if not _applies(context, bound, event):
                    continue
                rounds[bound.name] += bound.name in causes
                circling = event.name.startswith("scene.") and causes.count(bound.name) >= MOST_SCENE_CHANGES
                if circling or rounds[bound.name] > MOST_ROUNDS:
                    self._report_loop(bound.name, causes)
                    continue
                if bound.rule.once:
                    context.state.latches.add(bound.once_latch)
                self._causes = (*causes, bound.name)
                pending = context.state.pending
                run_actions(self._game, bound.rule.do, bound.me, event.data)
                if context.state.pending is not pending:
                    self._last_scene_change = context.state.tick, self._causes

    def _report_loop(self, name: str, causes: tuple[str, ...]) -> None:
        if name in causes:
            loop = causes[len(causes) - 1 - causes[::-1].index(name) :]
            self._context.report(f"A loop of rules was stopped: {' sets off '.join([*loop, name])}.")


def _rules_for(context: RunContext, event: Event) -> Iterator[_BoundRule]:
    scene = context.departed if event.name == "scene.left" else context.current
    subject = context.actor(event.data.get("entity"))
    lists = [(context.build.game.rules, "", subject)]
    if scene:
        lists.append((scene.model.rules, scene.id, subject))
    if scene and event.name != "scene.left":
        for owner in [subject] if "entity" in event.data else _listeners(context, event.name):
            if owner:
                lists.append(
                    (owner.rules, f"{scene.id}/{owner.id}" if owner.id != context.player.id else owner.id, owner)
                )
    for rules, home, me in lists:
        yield from (_BoundRule(rule, home, number, me) for number, rule in enumerate(rules, 1) if rule.on == event.name)


def _listeners(context: RunContext, name: str) -> list[Actor | None]:
    if context.current is None:
        return []
    entities = [e for e, rules in context.spawner.rules.items() if e.active and any(rule.on == name for rule in rules)]
    return [context.actor(e.id) for e in sorted(entities, key=lambda entity: context.world.columns.order[entity.slot])]


def _applies(context: RunContext, bound: _BoundRule, event: Event) -> bool:
    if bound.rule.once and bound.once_latch in context.state.latches:
        return False
    return context.holds(bound.rule.where, event.data, bound.me.id if bound.me else None)
