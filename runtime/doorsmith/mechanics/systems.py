"""The mechanics' systems for one run. `Run` calls them in the order of a tick."""

from collections.abc import Callable

from doorsmith.core.input import Controls
from doorsmith.ecs.roster import Roster
from doorsmith.mechanics import arrival, interaction
from doorsmith.mechanics.ai.brain import BrainSystem
from doorsmith.mechanics.ai.enemies import EnemySystem
from doorsmith.mechanics.ai.senses import add_senses
from doorsmith.mechanics.ai.spawn_zones import SpawnZoneSystem
from doorsmith.mechanics.combat.contact_damage import HarmSystem
from doorsmith.mechanics.doors.door import leave_by_edge_doors
from doorsmith.mechanics.doors.edges import Crossing
from doorsmith.mechanics.gear.hooks import HookSystem
from doorsmith.mechanics.gear.item_use import ItemUseSystem
from doorsmith.mechanics.movement.aloft import carried
from doorsmith.mechanics.movement.bodies import collision_map_for
from doorsmith.mechanics.movement.falling import move_falling_bodies
from doorsmith.mechanics.movement.moving import move_entities
from doorsmith.mechanics.movement.platforms import PlatformSystem
from doorsmith.mechanics.movement.triggers import TriggerSystem
from doorsmith.mechanics.player_control import PlayerControl
from doorsmith.mechanics.registry import MECHANICS
from doorsmith.mechanics.run_facts import RunFacts
from doorsmith.mechanics.story.dialogue import DialogueSystem
from doorsmith.mechanics.story.input_events import ACTIONS_DOWN, send_input_events
from doorsmith.mechanics.story.rules import RuleSystem
from doorsmith.mechanics.story.timelines import TimelineSystem
from doorsmith.mechanics.surfaces.dangers import RECOVERS_AT
from doorsmith.mechanics.surfaces.system import SurfaceSystem
from doorsmith.mechanics.switches.gate import GateSystem
from doorsmith.physics.box import Box, Point, cell_centre
from doorsmith.scenes.context import RunContext


class MechanicSystems:
    """A system is not called while the roster that it works on is empty, as most are in most scenes."""

    def __init__(self, context: RunContext, save: Callable[[str], object]) -> None:
        self._context = context
        add_senses(context)
        self.facts = facts = RunFacts(context, save)
        self.clips = facts.clips
        self.health_system = facts.health_system
        self._harm = HarmSystem(context, self.health_system)
        enemies = EnemySystem(context)
        self.health_system.before_death.append(enemies.note_end)
        SpawnZoneSystem(context)  # before the rules, so that one for entering a scene finds its zones filled
        RuleSystem(facts)
        self.timelines = TimelineSystem(facts)
        self.brains = BrainSystem(facts)
        self.dialogue = DialogueSystem(facts)
        self.player_control = PlayerControl(facts)
        self.platforms = PlatformSystem(facts, self.health_system.land_hit)
        self._surfaces = SurfaceSystem(context, self.health_system, self.clips, self.player_control.stop_player)
        self.hooks = HookSystem(context, self.health_system, facts.shots, self.player_control.stop_player)
        self._tethered = facts.shots.tethered
        facts.blasts.player_is_safe = self._player_is_safe
        self._items = ItemUseSystem(facts, facts.attack_system)
        self.triggers = TriggerSystem(context)
        rosters = [(each, Roster(context.world, each.component)) for each in MECHANICS if each.each_tick or each.is_on]
        self._ticking = [(mechanic.each_tick, roster) for mechanic, roster in rosters if mechanic.each_tick]
        self.gates = GateSystem(facts, [(mechanic, roster) for mechanic, roster in rosters if mechanic.is_on])

    @property
    def player_is_held(self) -> bool:
        """Safe from harm, lifting something, or with a hook out."""
        lifting = self.facts.lifting
        return (
            self._player_is_safe()
            or (not self._tethered.is_empty and self.hooks.holds_player)
            or (not lifting.carried.is_empty and lifting.holds_player)
        )

    def _player_is_safe(self) -> bool:
        """Dead, in a cutscene, just back from a fall, or pulled by a hook."""
        context = self._context
        return (
            (not self.health_system.dying.is_empty and self.health_system.player_is_dead)
            or (bool(context.state.timelines) and self.timelines.cutscene)
            or RECOVERS_AT.get(context.player) > context.state.tick
            or (not self._tethered.is_empty and self.hooks.pulls_player)
        )

    def allowed_input(self, controls: Controls) -> Controls:
        """A player who is held can only open the menu."""
        return Controls(pressed=controls.pressed & {"menu"}) if self.player_is_held else controls

    def move(self, dt: float) -> None:
        context = self._context
        lifting, health, platforms, drift = self.facts.lifting, self.health_system, self.platforms, self._surfaces.drift
        if not self._tethered.is_empty:
            self.hooks.steer()
            if self.hooks.pulls_player:
                drift.stop(context.player)
        if not (lifting.carried.is_empty and lifting.thrown.is_empty):
            lifting.steer()
        if not (health.knocked.is_empty and health.dying.is_empty):
            health.step()
        if not (platforms.movers.is_empty and platforms.crumbling.is_empty):
            platforms.before_bodies_move()
        fallen = move_falling_bodies(context) if context.scene.movement == "platformer" else []
        move_entities(context, dt, fallen, drift.before_bodies_move())
        drift.after_bodies_move()
        if not platforms.springs.is_empty:
            platforms.after_bodies_move()
        if not self._tethered.is_empty:
            self.hooks.follow()
        if not lifting.carried.is_empty:
            lifting.follow()

    def interact(self) -> None:
        context = self._context
        self.facts.inventory.sync()
        if (context.controls.pressed or ACTIONS_DOWN.is_set(context.player)) and not self.player_is_held:
            send_input_events(context)
        if not (self.health_system.player_is_dead or self.hooks.pulls_player):
            interaction.step(self.facts)
            leave_by_edge_doors(self.facts)
        for each_tick, roster in self._ticking:
            if not roster.is_empty and (entities := roster.items()):
                each_tick(self.facts, entities)

    def fight(self) -> None:
        context = self._context
        facts = self.facts
        player_is_safe = self._player_is_safe()
        if not facts.lifting.thrown.is_empty:
            facts.lifting.step()
        if "attack" in context.controls.pressed and context.player.active:
            if load := carried(context):
                facts.lift_or_throw(load)
            else:
                facts.attack(context.player, None)
        if context.controls.pressed:
            self._items.step()
        if not facts.shots.flying.is_empty:
            facts.shots.step(player_is_safe)
        if not facts.blasts.explosives.is_empty:
            facts.blasts.step()
        self._harm.step(player_is_safe)
        if context.scene.tilemap.geometry:
            self._surfaces.dangers.step(player_is_safe, self.hooks.pulls_player)

    def place_player(self, at: str | None, crossing: Crossing | None = None) -> None:
        """At a place, beside an entity, or else at the scene's spawn."""
        self.gates.sync()  # first, so that an open gate does not count as in the way
        self.facts.inventory.sync()
        self.hooks.reel_in()
        self.player_control.stop_player()
        self.health_system.stop_knockback(self._context.player)
        self._surfaces.forget_player()
        arrival.place_player(self._context, at, crossing)
        self.facts.lifting.put_back()

    def put_player(self, point: Point) -> None:
        """At a point, or at the nearest one that is free."""
        context = self._context
        player = self._context.player
        point = cell_centre(point) if context.scene.movement == "grid" else point
        player.position = collision_map_for(context, player).nearest_free(Box.of(player).at(point)) or point
        context.state.touching = {entity.id for entity in interaction.touched_by_player(context)}

    def check_goal(self) -> None:
        context = self._context
        goal = self._context.build.game.goal
        if goal is not None and not context.state.won and context.holds(goal):
            self.facts.win()
            context.flush()
