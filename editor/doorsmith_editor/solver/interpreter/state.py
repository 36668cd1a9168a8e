"""Reading the game's state from the facts: which entities are there, and the values of expressions."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from doorsmith.mechanics.base.facts import EventData
from doorsmith.mechanics.switches import gate
from doorsmith.model.components.tags import TAG_TARGET, has_tag
from doorsmith.model.logic.expressions import ExpressionError
from doorsmith.model.logic.interpolation import key_mark
from doorsmith.model.schema.base import PLAYER
from doorsmith.model.schema.custom_fields import with_defaults
from doorsmith.scenes.state_fields import StateField
from doorsmith_editor.analysis.lint.logic import try_parse
from doorsmith_editor.solver.model.entities import SolverEntity
from doorsmith_editor.solver.model.facts import WON, Fact, FactTable, OutOfRange
from doorsmith_editor.solver.model.intervals import Interval
from doorsmith_editor.solver.model.memory import Memory
from doorsmith_editor.solver.model.world import SolverWorld

_MOST_TAGGED_COUNTED = 5


class StateReader:
    def __init__(self, world: SolverWorld, facts: FactTable, memory: Memory, scene: str) -> None:
        self.world = world
        self.facts = facts
        self.memory = memory
        self.scene = world.scenes[scene]
        self.dying: set[str] = set()
        """The ids of those whose health has just run out."""
        self.has_died = False
        """From a respawn until the scene is left."""

    @property
    def scene_id(self) -> str:
        return self.scene.id

    @property
    def entrance(self) -> str | None:
        at: str | None = self.memory.read(("entrance", self.scene.id))
        return at

    def read(self, kind: str, entity: SolverEntity) -> Any:
        """One of the facts of an entity."""
        return self.memory.read((kind, entity.scene, entity.id))

    def write(self, kind: str, entity: SolverEntity, value: Any = True) -> None:
        self.memory.write((kind, entity.scene, entity.id), value)

    def flag(self, entity: SolverEntity, field: StateField[bool]) -> bool:
        return bool(self.read(field.key, entity))

    def latch(self, name: str) -> bool:
        return bool(self.memory.read(("latch", name)))

    def exists(self, entity: SolverEntity) -> bool:
        if entity.constant:
            return True
        if entity.parent and not self.exists(entity.parent):
            return False
        if entity.spawned and not entity.parent:
            return bool(self.read("spawned", entity))
        return not self.read("gone", entity)

    def is_active(self, entity: SolverEntity) -> bool:
        if not self.exists(entity) or (entity.parent and not self.is_active(entity.parent)):
            return False
        if (follow := entity.parts.follow) and (is_there := gate.is_present(self, entity, follow)) is not None:
            return is_there
        return entity.active if entity.constant else not self.read("off", entity)

    def is_cleared(self) -> bool:
        return not any(each.is_enemy and self.is_active(each) for each in self.scene.entities.values())

    def is_solid(self, entity: SolverEntity) -> bool:
        if not self.is_active(entity):
            return False
        if (follow := entity.parts.follow) and (is_solid := gate.is_solid(self, entity, follow)) is not None:
            return is_solid
        return entity.is_solid

    def blocks(self, entity: SolverEntity) -> bool:
        """Whether it is solid, and still where it was placed."""
        return self.is_solid(entity) and not (entity.displaceable and self.read("moved", entity))

    def has(self, item: str | None) -> bool:
        return item is None or bool(self.count(("item", item)) > 0)

    def count(self, fact: Fact) -> Any:
        value = self.memory.read(fact)
        is_exact = fact[0] == "population" and not self.facts.is_open_ended(fact)
        if self.memory.whole or is_exact or value < self.facts.values(fact)[-1]:
            return value
        return self.between(value, math.inf, f"a count of {fact[1 if fact[0] == 'item' else 2]!r} above {value}")

    def between(self, low: float, high: float, what: str) -> Any:
        """A number that is not known exactly. `what` names it, for the verdict."""
        return low if low == high else Interval(low, high, partial(self._guess, what))

    def holds(self, condition: str | None, me: SolverEntity | None = None, event: EventData | None = None) -> bool:
        return condition is None or bool(self.value(condition, me, event))

    def goal_is_met(self) -> bool:
        goal = self.world.game.goal
        return bool(self.memory.read(WON)) or (goal is not None and self.holds(goal))

    def value(self, expression: str, me: SolverEntity | None, event: EventData | None) -> Any:
        try:
            return compiled.evaluate(self._functions(me), event) if (compiled := try_parse(expression)) else None
        except (ExpressionError, RecursionError):
            return None

    def _guess(self, what: str) -> bool:
        assumption = self.scene.assume(f"a condition reads {what}, which the solver does not follow")
        return self.memory.choose([assumption, assumption]) == 0

    def _variable(self, name: str) -> Any:
        value = self.memory.read(fact := ("variable", name))
        if not isinstance(value, OutOfRange):
            return list(value) if isinstance(value, tuple) else value
        least, most = self.facts.exact_range(fact)
        low = math.nextafter(most, math.inf) if value is OutOfRange.ABOVE else -math.inf
        high = math.nextafter(least, -math.inf) if value is OutOfRange.BELOW else math.inf
        return self.between(low, high, f"a value of {name!r} that is outside {least:g} to {most:g}, or not known")

    def _first_live(self, name: str) -> SolverEntity | None:
        return next(filter(self.exists, self.scene.named(name)), None)

    @property
    def health_can_grow(self) -> bool:
        """Whether upgrades may have raised the player's full health. By how much is not followed."""
        return any(each.raises == "health" for item in self.world.game.items.values() for each in item.upgrades)

    def _most_health_between(self, name: str) -> tuple[float, float]:
        entity = None if name == PLAYER else self._first_live(name)
        health = self.world.player.health if name == PLAYER else entity.parts.health if entity else None
        most = health.most if health else 0
        return most, math.inf if most and name == PLAYER and self.health_can_grow else most

    def _health(self, name: str) -> Any:
        most = 0 if name in self.dying else self._most_health_between(name)[1]
        return self.between(min(1, most), most, "health()")

    def _population(self, archetype: str) -> Any:
        zones = sorted({each.zone for each in self.scene.instances.get(archetype, ())})
        counts = (self.count(("population", self.scene.id, archetype, zone)) for zone in zones)
        return sum(counts, int(archetype == self.world.game.player))

    def _tagged(self, tag: str) -> Any:
        """Each entity that is asked about doubles the cases to try, so a crowd is not counted."""
        entities = self.scene.named(f"{TAG_TARGET}{tag}")
        of_player = int(has_tag(self.world.player.tags, tag))
        if len(entities) > _MOST_TAGGED_COUNTED or any(each.spawned for each in entities):
            is_any = any(map(self.exists, entities))
            return self.between(of_player + 1, math.inf, "tagged()") if is_any else of_player
        return of_player + sum(map(self.exists, entities))

    def _property(self, me: SolverEntity | None, name: str) -> Any:
        model = self.scene.model
        of_scene = with_defaults(model.fields, model.props).get(name)
        return (me.parts if me else self.world.player).all_props().get(name, of_scene)

    def _functions(self, me: SolverEntity | None) -> dict[str, Callable[..., Any]]:
        read = self.memory.read
        scene = self.scene
        return {
            "player": lambda: PLAYER,
            "self": lambda: me.id if me else None,
            "scene": lambda: scene.id,
            "visited": lambda name: read(("latch", f"scene:{name}")),
            "latch": lambda name: read(("latch", str(name))),
            "var": lambda name: self._variable(str(name)),
            "has": lambda name: self.has(str(name)),
            "count": lambda name: self.count(("item", str(name))),
            "alive": lambda name: name == PLAYER or (name in scene.entities and self.exists(scene.entities[name])),
            "active": lambda name: name == PLAYER or bool((found := self._first_live(name)) and self.is_active(found)),
            "population": self._population,
            "tagged": self._tagged,
            "has_tag": lambda tag: has_tag((me.parts if me else self.world.player).tags, tag),
            "cleared": self.is_cleared,
            "prop": partial(self._property, me),
            "max_health": lambda name: self.between(*self._most_health_between(name), "max_health()"),
            "capacity": lambda _: self.between(0, math.inf, "capacity()"),
            "equipped": lambda _: self._guess("equipped()"),
            "health": self._health,
            "distance": lambda _: self.between(0, math.inf, "distance()"),
            "sees": lambda _: self._guess("sees()"),
            "held": lambda _: self._guess("held()"),
            "key": key_mark,
            "time": lambda: self.between(0, math.inf, "time()"),
        }
