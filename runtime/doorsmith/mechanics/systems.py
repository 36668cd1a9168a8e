"""The kits of one run, made in the order in which they need each other."""

from collections.abc import Callable

from doorsmith.core.input import Controls
from doorsmith.kits.poses import Poses
from doorsmith.mechanics import arrival, interaction
from doorsmith.mechanics.ai.brain import Brains
from doorsmith.mechanics.ai.senses import add_senses
from doorsmith.mechanics.ai.spawn_zones import Zones
from doorsmith.mechanics.combat.attack import Combat
from doorsmith.mechanics.combat.health import HealthSystem
from doorsmith.mechanics.doors import door
from doorsmith.mechanics.doors.edges import Crossing
from doorsmith.mechanics.movement import falling
from doorsmith.mechanics.movement.bodies import collision_map_for, move_entities
from doorsmith.mechanics.movement.triggers import Triggers
from doorsmith.mechanics.player_control import Steering, cell_centre
from doorsmith.mechanics.story.actions import Actions
from doorsmith.mechanics.story.dialogue import Talk
from doorsmith.mechanics.story.rules import Rules
from doorsmith.mechanics.story.timelines import Timelines
from doorsmith.mechanics.switches.gate import Mechanisms
from doorsmith.physics.box import Box
from doorsmith.scenes.stage import Stage


class MechanicSystems:
    def __init__(self, stage: Stage, save: Callable[[str], object]) -> None:
        self._stage = stage
        add_senses(stage)
        self.poses = Poses(stage)
        self.health_system = HealthSystem(stage, self.poses)
        self.combat = Combat(stage, self.health_system, self.poses)
        self.actions = actions = Actions(stage, self.health_system, self.combat, save)
        self.zones = Zones(stage)  # before the rules, so that one for entering a scene finds its zones filled
        self.rules, self.timelines = Rules(stage, actions), Timelines(stage, actions)
        self.brains, self.talk = Brains(stage, actions), Talk(stage, actions)
        self.steering, self.triggers = Steering(stage), Triggers(stage)
        self.mechanisms = Mechanisms(stage, self.health_system, save)

    @property
    def player_is_held(self) -> bool:
        return self.health_system.player_is_dead or self.timelines.cutscene

    def heeded(self, controls: Controls) -> Controls:
        """What is left of a tick's input while the player is held."""
        return Controls(pressed=controls.pressed & {"menu"}) if self.player_is_held else controls

    def move(self, dt: float) -> None:
        stage = self._stage
        self.health_system.step()
        move_entities(stage, dt, falling.move_fallers(stage) if stage.scene.movement == "platformer" else [])

    def interact(self) -> None:
        if not self.health_system.player_is_dead:
            interaction.step(self._stage, self.poses)
            door.lean_on_edges(self._stage)
        self.mechanisms.step()

    def place_player(self, at: str | None, crossing: Crossing | None = None) -> None:
        self.mechanisms.show()  # first, so that an open gate does not count as in the way
        self.steering.stop_player()
        self.health_system.stop_knockback(self._stage.player)
        arrival.place_player(self._stage, at, crossing)

    def put_player(self, point: tuple[float, float]) -> None:
        """At a point, or at the nearest one that is free."""
        stage, player = self._stage, self._stage.player
        point = cell_centre(point) if stage.scene.movement == "grid" else point
        player.position = collision_map_for(stage, player).nearest_free(Box.of(player).at(point)) or point
        stage.state.touching = {entity.id for entity in interaction.touched_by_player(stage)}

    def check_goal(self) -> None:
        stage, goal = self._stage, self._stage.build.game.goal
        if goal is not None and not stage.state.won and stage.holds(goal):
            self.actions.win()
            stage.flush()
