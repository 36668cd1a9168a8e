"""The mechanics' systems for one run. `Run` calls them in the order of a tick."""

from collections.abc import Callable

from doorsmith.core.input import Controls
from doorsmith.ecs.roster import Roster
from doorsmith.mechanics import arrival, interaction
from doorsmith.mechanics.ai.brain import BrainSystem
from doorsmith.mechanics.ai.senses import add_senses
from doorsmith.mechanics.ai.spawn_zones import SpawnZoneSystem
from doorsmith.mechanics.combat.contact_damage import HarmSystem
from doorsmith.mechanics.doors.door import leave_by_edge_doors
from doorsmith.mechanics.doors.edges import Crossing
from doorsmith.mechanics.movement.bodies import collision_map_for, move_entities
from doorsmith.mechanics.movement.falling import move_falling_bodies
from doorsmith.mechanics.movement.triggers import TriggerSystem
from doorsmith.mechanics.player_control import PlayerControl
from doorsmith.mechanics.registry import MECHANICS
from doorsmith.mechanics.run_facts import RunFacts
from doorsmith.mechanics.story.dialogue import DialogueSystem
from doorsmith.mechanics.story.rules import RuleSystem
from doorsmith.mechanics.story.timelines import TimelineSystem
from doorsmith.mechanics.switches.gate import GateSystem
from doorsmith.physics.box import Box, Point, cell_centre
from doorsmith.scenes.context import RunContext


class MechanicSystems:
    def __init__(self, context: RunContext, save: Callable[[str], object]) -> None:
        self._context = context
        add_senses(context)
        self.facts = facts = RunFacts(context, save)
        self.clips = facts.clips
        self.health_system = facts.health_system
        self._harm = HarmSystem(context, self.health_system)
        SpawnZoneSystem(context)  # before the rules, so that one for entering a scene finds its zones filled
        RuleSystem(facts)
        self.timelines = TimelineSystem(facts)
        self.brains = BrainSystem(facts)
        self.dialogue = DialogueSystem(facts)
        self.player_control = PlayerControl(facts)
        self.triggers = TriggerSystem(context)
        rosters = [(each, Roster(context.world, each.component)) for each in MECHANICS if each.each_tick or each.is_on]
        self._ticking = [(mechanic.each_tick, roster) for mechanic, roster in rosters if mechanic.each_tick]
        self.gates = GateSystem(facts, [(mechanic, roster) for mechanic, roster in rosters if mechanic.is_on])

    @property
    def player_is_held(self) -> bool:
        """Dead, or in a cutscene."""
        return self.health_system.player_is_dead or self.timelines.cutscene

    def allowed_input(self, controls: Controls) -> Controls:
        """A player who is held can only open the menu."""
        return Controls(pressed=controls.pressed & {"menu"}) if self.player_is_held else controls

    def move(self, dt: float) -> None:
        context = self._context
        self.health_system.step()
        move_entities(context, dt, move_falling_bodies(context) if context.scene.movement == "platformer" else [])

    def interact(self) -> None:
        if not self.health_system.player_is_dead:
            interaction.step(self.facts)
            leave_by_edge_doors(self.facts)
        for each_tick, roster in self._ticking:
            if entities := roster.items():
                each_tick(self.facts, entities)

    def fight(self) -> None:
        player_is_safe = self.player_is_held
        self.facts.attack_system.step(player_is_safe)
        self._harm.step(player_is_safe)

    def place_player(self, at: str | None, crossing: Crossing | None = None) -> None:
        """At a place, beside an entity, or else at the scene's spawn."""
        self.gates.sync()  # first, so that an open gate does not count as in the way
        self.player_control.stop_player()
        self.health_system.stop_knockback(self._context.player)
        arrival.place_player(self._context, at, crossing)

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
