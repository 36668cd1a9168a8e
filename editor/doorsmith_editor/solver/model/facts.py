"""The facts that make up a state, and the values that each can have."""

import ast
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cache, cached_property, partial
from typing import Any

from doorsmith.mechanics.base.declarations import ToTheSolver
from doorsmith.mechanics.story.actions import ACTION_KINDS
from doorsmith.model.components.combat import Drop
from doorsmith.model.components.shop import Article, Offer, Shop
from doorsmith.model.logic import actions as act
from doorsmith.model.logic.flow import TIMED, find_actions, reachable
from doorsmith.model.logic.rules import Rule
from doorsmith.model.scene.map_room import OnTheMap
from doorsmith.model.schema.references import FieldReference, find_references
from doorsmith.scenes.state_fields import STATE_FIELDS
from doorsmith_editor.analysis.lint.logic import try_parse
from doorsmith_editor.solver.budget import OutOfBudget
from doorsmith_editor.solver.model.entities import SolverEntity
from doorsmith_editor.solver.model.intervals import Interval
from doorsmith_editor.solver.model.keeping import spans_of_facts
from doorsmith_editor.solver.model.tile_changes import changes_only_art
from doorsmith_editor.solver.model.trades import Trade, trades_of, trades_that_matter
from doorsmith_editor.solver.model.waits import WaitingList, waiting_lists
from doorsmith_editor.solver.model.weapons import upgrades_of
from doorsmith_editor.solver.model.world import SolverWorld

Fact = tuple[str, ...]
"""A kind, and the names that say which one.

Of the game: ("item" | "latch" | "variable" | "timer", name), ("won",), ("checkpoint",) and ("entrance", scene).
Of the input: ("down", action), for one that has been pressed and not yet released.
Of an entity: (one of `OF_AN_ENTITY`, scene, id).
Of a shop: ("sales", scene, id, index of the article).
Of a scene: ("population", scene, archetype, zone) and ("timeline", scene, name, id of @self).
Of its blocks: ("blocks", scene, ""), the kind of arrangement in which they lie.
A list that is waiting is a timeline with no name, and has its key in `FactTable.waiting_lists` at the end.
"""

WON: Fact = ("won",)
CHECKPOINT: Fact = ("checkpoint",)
MECHANIC_FLAGS = tuple(key for key, field in STATE_FIELDS.items() if field.default is False)
"""The mechanics' own state fields that are switches, such as whether a chest has been opened."""
RESET_ON_RESPAWN = ("gone", "off", "moved", *MECHANIC_FLAGS)
"""What an entity that is made anew forgets."""
OF_AN_ENTITY = (*RESET_ON_RESPAWN, "spawned", "inside", "pressed", "loaded")
"""`inside`: the player overlaps it. `pressed`, `loaded`: the player, or another body, is on it."""
RESET_WITH_THE_SCENE = (*OF_AN_ENTITY, "population", "timeline", "sales", "blocks")
COUNTS = ("item", "spawned", "population")
MOST_VALUES = 1024
_GROWING = ("variable", "checkpoint", "entrance", "timeline", "blocks")
_FEWEST_SPAWNS_COUNTED = 3
_MOST_SUPPLY_COUNTED = 64
_MOST_UPGRADES_COUNTED = 16
_MOST_AMMUNITION_COUNTED = 100


def sales_fact(shop: SolverEntity, article: int) -> Fact:
    return "sales", shop.scene, shop.id, str(article)


class OutOfRange(Enum):
    """A variable's value that is outside the range of all the numbers that it is compared with."""

    ABOVE = "above"
    BELOW = "below"
    ANY = "any"


class FactTable:
    """The top value of a count stands for that many or more. It lies above all that conditions tell apart."""

    def __init__(self, world: SolverWorld) -> None:
        self.spent: Counter[str] = Counter()
        """How many of each item can be taken away, if each way to spend it is used once."""
        self.counted_archetypes: set[str] = set()
        self.event_fields: set[str] = set()
        self.heard_events: set[str] = set()
        """Those that some rule waits for."""
        self.timers: dict[str, float] = {}
        """The longest time of each."""
        self.has_grown = False
        """Set when a fact gains a value."""
        self.spans = spans_of_facts(world, RESET_ON_RESPAWN)
        """The facts that last as their entity says, and not as their scene does."""
        self._world = world
        self._thresholds: dict[Fact, set[float]] = defaultdict(set)
        self._inexact: set[str] = set()
        self._read: set[tuple[str, str]] = set()
        self._has_computed_names = False
        self._has_computed_items = False
        self._most_spawns: Counter[str] = Counter()
        self._values: dict[Fact, list[Any]] = {}
        self._firsts: dict[Fact, Any] = {}
        self._forgotten: dict[tuple[str, bool], list[Fact]] = {}
        self._counters: set[Fact] = set()
        self._supply: Counter[str | None] = Counter()
        self._gifts: Counter[str] = Counter()
        self._money: set[str] = set()
        self._changes_only_art = cache(partial(changes_only_art, world))
        self.action_kinds: set[type] = set()
        """Those that the game has anywhere, whether or not they can run."""
        for model in world.models():
            self.action_kinds.update(type(each) for _, each in find_actions(model, ("children",)))
            for mention in find_references(model, skip=("children",)):
                self._note(mention)
        self._note_entities(can_restart=act.RestartAction in self.action_kinds)
        self._note_gear()
        self._trades = self._note_shops()  # once the supply of what can be sold is known

    def first(self, fact: Fact) -> Any:
        if fact not in self._firsts:
            self._firsts[fact] = self._first(fact)
        return self._firsts[fact]

    def _first(self, fact: Fact) -> Any:
        game = self._world.game
        match fact:
            case ("item", name):
                return game.items[name].count if name in game.items else 0
            case ("latch", name):
                return name in game.latches and game.latches[name].on
            case ("variable", name):
                return game.variables[name].value if name in game.variables else 0
            case ("off", scene, name):
                return not self._world.scenes[scene].entities[name].active
            case ("population", scene, name, zone):
                instances = self._world.scenes[scene].instances.get(name, ())
                return sum(each.zone == zone and not each.spawned for each in instances)
            case ("spawned" | "sales", *_):
                return 0
        return None if fact[0] in _GROWING else False

    def is_reset_with_its_scene(self, fact: Fact) -> bool:
        return fact[0] in RESET_WITH_THE_SCENE and fact not in self.spans

    def forgotten(self, scene: str, died: bool) -> list[Fact]:
        """Those of `spans` that take their first values as the player leaves a scene."""
        if (scene, died) not in self._forgotten:
            self._forgotten[scene, died] = [
                fact
                for fact, span in self.spans.items()
                if (span == "until leaving" and fact[1] == scene) or (span == "until respawn" and died)
            ]
        return self._forgotten[scene, died]

    def values(self, fact: Fact) -> Sequence[Any]:
        if fact not in self._values:
            self._values[fact] = list(self._all_values(fact))
        return self._values[fact]

    def capped(self, fact: Fact, value: Any, grow: bool = True) -> Any:
        """The value that stands for this one. The values of a variable and the like `grow` to take in a new one."""
        if fact[0] in COUNTS:
            return min(max(value, 0), self.values(fact)[-1])
        if fact[0] not in _GROWING:
            return value
        if isinstance(value, Interval) or (fact in self._counters and isinstance(value, int | float)):
            low, high = (value.low, value.high) if isinstance(value, Interval) else (value, value)
            least, most = self.exact_range(fact)
            value = (
                OutOfRange.ABOVE
                if low > most
                else OutOfRange.BELOW
                if high < least
                else low
                if low == high
                else OutOfRange.ANY
            )
        value = tuple(value) if isinstance(value, list) else value
        if grow and value not in (values := self.values(fact)):
            if len(values) >= MOST_VALUES:
                raise OutOfBudget(f"the {fact[0]} {fact[-1]!r} can have more than {MOST_VALUES} values")
            self._values[fact].append(value)
            self.has_grown = True
        return value

    def exact_range(self, variable: Fact) -> tuple[float, float]:
        marks = [mark for mark in (self.first(variable), *self._thresholds[variable]) if isinstance(mark, int | float)]
        return min(marks, default=0) - 1, max(marks, default=0) + 1

    def is_open_ended(self, count: Fact) -> bool:
        """Whether it matters by how much a count at its top value exceeds that."""
        if count[0] == "population":
            return not count[3] and any(
                each.spawned for each in self._world.scenes[count[1]].instances.get(count[2], ())
            )
        return count[0] == "spawned" or count[1] in self._inexact

    def is_read(self, kind: str, name: str) -> bool:
        """Whether the game's logic may depend on a latch or a variable. The engine reads latches named with a colon."""
        return self._has_computed_names or (kind, name) in self._read or ":" in name

    def is_cosmetic(self, action: act.Action) -> bool:
        """Whether it changes nothing that the game's logic reads."""
        match action:
            case act.LatchAction():
                return not self.is_read("latch", action.latch)
            case act.SetAction():
                return not self.is_read("variable", action.set)
            case act.ScreenAction():
                return action.screen not in ("game over", "shop")
            case act.TilesAction():
                return self._changes_only_art(action)
            case act.WaitStep() | act.PanStep():
                return True
        if ACTION_KINDS[type(action)].branch:
            inside = reachable([action], self._world.game.routines)
            return all(self.is_cosmetic(each) for each in inside if not ACTION_KINDS[type(each)].branch)
        return ACTION_KINDS[type(action)].solver is ToTheSolver.NOTHING

    def can_skip(self, action: act.Action) -> bool:
        """Whether it is cosmetic, and does not hold up the actions after it either."""
        inside = reachable([action], {})
        return self.is_cosmetic(action) and not any(isinstance(each, (*TIMED, act.CallAction)) for each in inside)

    @cached_property
    def waiting_lists(self) -> dict[str, WaitingList]:
        """Those that matter, each under a key that is the same in every solving."""
        lists = (each for each in waiting_lists(self._world).values() if not all(map(self.is_cosmetic, each.actions)))
        return {str(number): each for number, each in enumerate(lists)}

    @cached_property
    def waiting_keys(self) -> dict[int, str]:
        """The same keys, by the `id` of the list."""
        return {id(each.actions): key for key, each in self.waiting_lists.items()}

    def matters(self, rule: Rule) -> bool:
        return not all(map(self.is_cosmetic, rule.do))

    def is_worth_trying(self, trade: Trade) -> bool:
        """Whether a trade can change anything that the game's logic reads."""
        return (id(trade.shop), id(trade.terms)) in self._trades

    def _all_values(self, fact: Fact) -> Sequence[Any]:
        match fact:
            case ("item", name):
                most = int(max(self._thresholds[fact], default=0)) + self.spent[name]
                if self.spent[name]:
                    most = max(most, self.first(fact))
                if self.spent[name] and name in self._inexact:  # so that what is placed never reaches the top
                    counted = MOST_VALUES - 1 if name in self._money else _MOST_SUPPLY_COUNTED
                    most = max(most, min(self.first(fact) + self._supply[name] + 1, counted))
                if most >= MOST_VALUES:
                    self._inexact.add(name)
                return range(min(most, MOST_VALUES - 1) + 1)
            case ("sales", scene, name, index):
                shop = self._world.scenes[scene].entities[name].parts.shop
                return range(((shop and shop.goods[int(index)].stock) or 0) + 1)
            case ("spawned", scene, name):
                return range(self._spawns_counted(self._world.scenes[scene].entities[name].archetype) + 1)
            case ("population", scene, name, zone):
                instances = [each for each in self._world.scenes[scene].instances.get(name, ()) if each.zone == zone]
                return range(sum(self._spawns_counted(name) if each.spawned else 1 for each in instances) + 1)
        return [self.first(fact)] if fact[0] in _GROWING else (False, True)

    def _spawns_counted(self, archetype: str | None) -> int:
        return max(_FEWEST_SPAWNS_COUNTED, self._most_spawns[archetype or ""] + 1)

    def _note(self, mention: FieldReference) -> None:
        names, name, _, holder = mention
        if names.kind == "expression":
            self._note_expression(name, holder.set if isinstance(holder, act.SetAction) else None)
        elif isinstance(holder, Rule):
            self.heard_events.add(name)
        elif names.kind == "latch" and not names.writes:
            self._read.add(("latch", name))
        elif isinstance(holder, act.GiveAction):
            self._gifts[name] += holder.count
        elif isinstance(holder, act.TakeAction):
            self.spent[name] += holder.count
            self._inexact.add(name)
        elif names.kind == "item" and not names.writes and not isinstance(holder, Shop | Article | Offer | OnTheMap):
            self._thresholds["item", name].add(1)
        elif isinstance(holder, act.TimerAction):
            self.timers[name] = max(holder.seconds, self.timers.get(name, 0))
        elif isinstance(holder, Drop):
            self._most_spawns[name] = max(holder.count, self._most_spawns[name])

    def _note_entities(self, can_restart: bool) -> None:
        world = self._world
        attack = world.player.attack
        for name in (name for name, item in world.game.items.items() if item.solver):
            self._thresholds["item", name].add(1)
        for item in filter(None, (world.game.respawn.costs, attack.needs if attack and attack.consumes else None)):
            self.spent[item] += 1
            self._inexact.add(item)
        for entity in world.entities():
            parts = entity.parts
            resets = can_restart or world.scenes[entity.scene].model.revisit == "reset" or bool(parts.keeps)
            for source in (parts.pickup, parts.chest, parts.harvest):
                if source:
                    self._supply[source.item] += source.count
            for mechanic, part in entity.mechanics:
                if key := mechanic.spends(part):
                    self.spent[key] += 1
                    # A door's lock is a latch, which outlasts its scene.
                    if entity.spawned or (part is not parts.door and (resets or entity.zone)):
                        self._inexact.add(key)
            if attack and attack.needs and attack.consumes:
                self._thresholds["item", attack.needs].add(world.hits_to_kill(entity) or 1)

    def _note_gear(self) -> None:
        """Upgrades and ammunition are counted to one more than can be had, so that the count is exact."""
        game = self._world.game

        def obtainable(item: str) -> int:
            return int(self.first(("item", item)) + self._supply[item] + self._gifts[item])

        for name, item in game.items.items():
            if any(each.raises != "health" for each in item.upgrades):
                self._thresholds["item", name].add(min(obtainable(name), _MOST_UPGRADES_COUNTED) + 1)
        for weapon in self._world.weapons:
            for name in filter(None, (weapon.item, weapon.attack.needs if weapon.attack else None)):
                self._thresholds["item", name].add(1)
            for name, count in weapon.ammunition.items() if weapon.item else ():
                most = obtainable(name)
                if name in game.items and (capacity := game.items[name].most) is not None:
                    upgrades = upgrades_of(game, "capacity", name)
                    most = capacity + sum(by * (obtainable(each) // every) for each, by, every in upgrades)
                self._thresholds["item", name].update((count, min(most, _MOST_AMMUNITION_COUNTED)))
                self.spent[name] = max(self.spent[name], count)
                self._inexact.add(name)

    def _note_shops(self) -> set[tuple[int, int]]:
        """Gives the `id`s of the shop and of the terms, for each trade that matters."""
        world = self._world
        read = {fact[1] for fact, marks in self._thresholds.items() if fact[0] == "item" and marks}
        read.update(self.spent, self._inexact)
        for name, item in world.game.items.items():
            if item.use or any(each.raises != "health" for each in item.upgrades):
                read.add(name)
        shops = (entity.parts.shop for entity in world.entities() if entity.parts.shop)
        trades = trades_that_matter((each for shop in shops for each in trades_of(shop)), read, self._has_effect)
        for trade in trades:
            self._note_trade(trade)
        return {(id(shop), id(terms)) for shop, terms in trades}

    def _has_effect(self, trade: Trade) -> bool:
        if self._has_computed_items:
            return True
        if isinstance(trade.terms, Offer):
            return "sold" in self.heard_events
        return "bought" in self.heard_events or not all(map(self.is_cosmetic, trade.terms.do))

    def _note_trade(self, trade: Trade) -> None:
        """Trades can be repeated, so whatever they take is counted up to all that the game holds of it."""
        shop, terms = trade
        if isinstance(terms, Article):
            taken, count = shop.money_for(terms), terms.price
            self._supply[terms.item] += terms.count * (terms.stock or 1)
            if terms.item and (item := self._world.game.items.get(terms.item)) and item.most:
                self._thresholds["item", terms.item].add(item.most)
        else:
            taken, count = terms.item, terms.count
            held = self._supply[taken] + self.first(("item", taken or ""))
            self._supply[shop.money] += held // count * terms.price
        if taken and count:
            self._thresholds["item", taken].add(1)
            self.spent[taken] = max(self.spent[taken], count)
            self._inexact.add(taken)
            self._money.add(taken)

    def _note_expression(self, text: str, sets: str | None) -> None:
        if (expression := try_parse(text)) is None:
            return
        self.counted_archetypes.update(name for kind, name in expression.mentions if kind == "archetype")
        self.event_fields.update(expression.event_fields)
        self._read.update(each for each in expression.mentions if each != ("variable", sets))
        tree = ast.parse(expression.text, mode="eval").body
        if sets and any(isinstance(node, ast.BinOp) for node in ast.walk(tree)):
            self._counters.add(("variable", sets))
        for test in _tests(tree):
            constants = [node.value for node in ast.walk(test) if isinstance(node, ast.Constant)]
            numbers = [min(abs(value), 1e9) for value in constants if isinstance(value, int | float)]
            for function, name in _calls(test):
                if name is None:
                    self._note_computed_name(function)
                elif function == "var":
                    signs = (1, -1) if any(isinstance(node, ast.USub | ast.Sub) for node in ast.walk(test)) else (1,)
                    self._thresholds["variable", name].update(n * sign for n in numbers for sign in signs)
                elif function == "has":
                    self._thresholds["item", name].add(1)
                elif function == "count" and not sets and (threshold := _plain_threshold(test)) is not None:
                    self._thresholds["item", name].add(threshold)
                elif function == "count":
                    self._thresholds["item", name].add(max(numbers, default=7) + 1)
                    self._inexact.add(name)

    def _note_computed_name(self, function: str) -> None:
        """As in latch(prop('name')), which may read any of its kind."""
        self._has_computed_names |= function in ("latch", "var")
        self._has_computed_items |= function in ("has", "count")
        if function == "population":
            self.counted_archetypes.update(self._world.build.archetypes)
        if function == "count":
            self._inexact.update(mention.name for model in self._world.models() for mention in find_references(model))


def _tests(node: ast.expr) -> Iterator[ast.expr]:
    """The parts that `and`, `or` and `not` join."""
    if isinstance(node, ast.BoolOp):
        for value in node.values:
            yield from _tests(value)
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        yield from _tests(node.operand)
    else:
        yield node


def _plain_threshold(test: ast.expr) -> int | None:
    """For a count that is only compared with a number: the least count from which on the answer stays the same."""
    match test:
        case ast.Call(ast.Name("count")):
            return 1
        case ast.Compare(ast.Call(ast.Name("count")), [sign], [ast.Constant(int() | float() as number)]):
            return math.ceil(number) if isinstance(sign, ast.GtE | ast.Lt) else math.floor(number) + 1
    return None


def _calls(test: ast.expr) -> Iterator[tuple[str, str | None]]:
    """Each function with its argument, which is None if it is computed."""
    for node in ast.walk(test):
        match node:
            case ast.Call(ast.Name(function), [ast.Constant(str() as name)]):
                yield function, name
            case ast.Call(ast.Name(function), [_]):
                yield function, None
