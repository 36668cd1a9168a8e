"""`GameFacts` for a real run."""

from bisect import bisect, insort
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

from doorsmith.ecs.entity import Entity
from doorsmith.effects.camera import Camera
from doorsmith.effects.one_shot_clips import OneShotClips
from doorsmith.mechanics import interaction
from doorsmith.mechanics.base.facts import EventData
from doorsmith.mechanics.base.live import ticks_in
from doorsmith.mechanics.combat.attack import AttackSystem
from doorsmith.mechanics.combat.blast import BlastSystem
from doorsmith.mechanics.combat.damage_pipeline import Hit
from doorsmith.mechanics.combat.health import HealthSystem
from doorsmith.mechanics.combat.shots import ShotSystem
from doorsmith.mechanics.doors import edges
from doorsmith.mechanics.gear.holdings import InventorySystem
from doorsmith.mechanics.gear.lifting import LiftSystem
from doorsmith.mechanics.inventory.upgrades import capacity
from doorsmith.mechanics.shop import stock
from doorsmith.mechanics.story.actions import run_actions
from doorsmith.mechanics.story.dialogue import open_dialogue
from doorsmith.mechanics.story.timelines import start_timeline
from doorsmith.model.components.shop import Shop
from doorsmith.model.logic.actions import Action
from doorsmith.model.schema.base import Facing
from doorsmith.physics.box import Point
from doorsmith.scenes.context import Actor, RunContext
from doorsmith.scenes.entities.spawner import SpawnOptions
from doorsmith.scenes.state import SceneChange
from doorsmith.scenes.state_fields import StateField

Subject = Entity | Actor


class RunFacts:
    """`GameFacts` and `LiveGame` document its members."""

    def __init__(self, context: RunContext, save: Callable[[str], object]) -> None:
        self.context = context
        self.camera = Camera()
        self.clips = OneShotClips(context)
        self.health_system = HealthSystem(context, self.clips)
        strike = partial(interaction.strike, self)
        self.blasts = BlastSystem(self, self.health_system, strike)
        self.shots = ShotSystem(context, self.health_system, self.blasts, strike)
        self.attack_system = AttackSystem(context, self.health_system, self.shots, self.clips, strike)
        self.lifting = LiftSystem(self, self.health_system, self.blasts, strike)
        self.inventory = InventorySystem(context)
        self._state = context.state
        self._save = save

    @property
    def scene_id(self) -> str | None:
        return self.context.scene_id

    @property
    def entrance(self) -> str | None:
        return self._state.entrance[1] if self._state.entrance else None

    @property
    def player_is_dead(self) -> bool:
        return self.health_system.player_is_dead

    def has(self, item: str | None) -> bool:
        return not item or self._state.inventory[item] > 0

    def has_at_least(self, item: str | None, count: int) -> bool:
        return not item or self._state.inventory[item] >= count

    def has_room_for(self, item: str | None) -> bool:
        most = capacity(self.context.build.game, self._state.inventory, item or "")
        return most is None or not self.has_at_least(item, most)

    def add_item(self, item: str | None, count: int) -> None:
        if item:
            self.inventory.add(item, count)

    def latch(self, name: str) -> bool:
        return name in self._state.latches

    def set_latch(self, name: str, on: bool) -> None:
        (self._state.latches.add if on else self._state.latches.discard)(name)

    def set_variable(self, name: str, value: Any) -> None:
        self._state.variables[name] = value

    def value(self, expression: str, me: Subject | None, event: EventData | None) -> Any:
        return self.context.value(expression, event, me.id if me else None)

    def holds(self, condition: str | None, me: Subject | None = None, event: EventData | None = None) -> bool:
        return self.context.holds(condition, event, me.id if me else None)

    def draw_lots(self, weights: Sequence[int], me: Subject | None) -> int:
        return bisect(list(accumulate(weights)), self._state.random.randint(0, sum(weights) - 1))

    def flag(self, entity: Subject, field: StateField[bool]) -> bool:
        return field.get(_live(entity))

    def set_flag(self, entity: Subject, field: StateField[bool], on: bool = True) -> None:
        field.set(_live(entity), on)
        if field.clip:
            self.context.spawner.column_sync.write_look(_live(entity))

    def open_shop(self, entity: Subject) -> None:
        self._state.shop = [self.scene_id or "", entity.id]

    def times_sold(self, entity: Subject, article: int) -> int:
        return stock.times_sold(_live(entity), article)

    def count_sale(self, entity: Subject, article: int) -> None:
        stock.count_sale(_live(entity), article)

    def run(self, actions: tuple[Action, ...], me: Subject | None, event: EventData | None = None) -> None:
        run_actions(self, actions, self.context.actor(me.id) if isinstance(me, Entity) else me, event)

    def emit(self, name: str) -> None:
        self.context.events.emit(name)

    def announce(self, entity: Subject, name: str, **data: Any) -> None:
        self.context.announce(_live(entity), name, **data)

    def defer(self, entity: Subject, work: Callable[[], object]) -> None:
        self.context.world.defer(work, _live(entity))

    def destroy_and_announce(self, entity: Subject, name: str, **data: Any) -> None:
        self.context.destroy_and_announce(_live(entity), name, **data)

    def set_timer(self, name: str, seconds: float) -> None:
        timers = self._state.timers
        fields = {"timer": name}
        timers[:] = [timer for timer in timers if timer[1:] != ("timer", fields)]
        if seconds:
            insort(timers, (self._state.tick + max(1, ticks_in(seconds)), "timer", fields), key=lambda timer: timer[0])

    def start_timeline(self, name: str, me: Subject | None) -> None:
        if not start_timeline(self.context, name, _actor(me)):
            self.context.report(f"There is no timeline {name!r} here.")

    def start_dialogue(self, entity: Subject) -> None:
        open_dialogue(self, _live(entity))

    def change_scene(self, change: SceneChange, through: tuple[Subject, Facing] | None = None) -> bool:
        if through:
            change = replace(change, crossing=edges.crossing(self.context.player, _live(through[0]), through[1]))
        return self.context.request(change)

    def win(self) -> None:
        if not self._state.won:
            self._state.won = True
            if self.context.build.game.screens.show_ending and self._state.screen != "game over":
                self.show_screen("ending")
            self.emit("game.won")

    def show_screen(self, screen: str) -> None:
        self._state.screen = screen

    def show_shop(self, target: str, me: Subject | None) -> None:
        if shop := next((each for each in self.context.entities(target, _actor(me)) if each.get(Shop)), None):
            self.open_shop(shop)

    def spawn(self, archetype: str, at: str | None, me: Subject | None) -> None:
        context = self.context
        if archetype in context.build.archetypes:
            context.spawner.spawn_later(archetype, SpawnOptions(context.point(at, _actor(me)) or context.spawn_point()))
        else:
            context.report(f"A rule spawns {archetype!r}, but there is no such archetype.")

    def destroy(self, target: str, me: Subject | None) -> None:
        for entity in self.context.entities(target, _actor(me)):
            if entity is self.context.player:
                self.context.report("An action destroys the player, which cannot be done; hurt them instead.")
            else:
                entity.destroy()

    def activate(self, target: str, me: Subject | None, on: bool | None) -> None:
        for entity in self.context.entities(target, _actor(me)):
            entity.set_active(not entity.switched_on if on is None else on)

    def hurt(self, target: str, me: Subject | None, amount: int, kind: str | None = None) -> None:
        for entity in self.context.entities(target, _actor(me)):
            self.health_system.hurt(Hit(entity, amount, me.id if me else None, kind=kind))

    def heal(self, entity: Entity, amount: int | None) -> None:
        self.health_system.heal(entity, amount)

    def attack(self, entity: Entity, aim: Point | None) -> None:
        self.attack_system.attack(entity, aim)

    def lift_or_throw(self, entity: Entity) -> None:
        self.lifting.lift_or_throw(entity)

    def save(self, slot: str) -> None:
        self._save(slot)

    def play_sound(self, path: str | None) -> None:
        self.context.sounds.play_effect(path)

    def notify(self, text: str) -> None:
        self.context.notices.emit("notice", text=text)


def _live(subject: Subject) -> Entity:
    """A component's function is always given an entity; only an action's may be given one that is gone."""
    assert isinstance(subject, Entity)
    return subject


def _actor(subject: Subject | None) -> Actor | None:
    return Actor(subject.id, subject.position) if isinstance(subject, Entity) else subject
