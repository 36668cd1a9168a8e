"""The kits of one run, made in the order in which they need each other."""

from collections.abc import Callable

from doorsmith.core.input import Controls
from doorsmith.kits import arrival, doors, interaction, platformer
from doorsmith.kits.actions import Actions
from doorsmith.kits.brains import Brains
from doorsmith.kits.combat import Combat
from doorsmith.kits.edges import Crossing
from doorsmith.kits.ground import Box
from doorsmith.kits.mechanisms import Mechanisms
from doorsmith.kits.movement import ground_for, move_entities
from doorsmith.kits.poses import Poses
from doorsmith.kits.rules import Rules
from doorsmith.kits.senses import add_senses
from doorsmith.kits.steering import Steering, cell_centre
from doorsmith.kits.talk import Talk
from doorsmith.kits.timelines import Timelines
from doorsmith.kits.triggers import Triggers
from doorsmith.kits.vitals import Vitals
from doorsmith.kits.zones import Zones
from doorsmith.scenes.stage import Stage


class Kits:
    def __init__(self, stage: Stage, save: Callable[[str], object]) -> None:
        self._stage = stage
        add_senses(stage)
        self.poses = Poses(stage)
        self.vitals = Vitals(stage, self.poses)
        self.combat = Combat(stage, self.vitals, self.poses)
        self.actions = actions = Actions(stage, self.vitals, self.combat, save)
        self.zones = Zones(stage)  # before the rules, so that one for entering a scene finds its zones filled
        self.rules, self.timelines = Rules(stage, actions), Timelines(stage, actions)
        self.brains, self.talk = Brains(stage, actions), Talk(stage, actions)
        self.steering, self.triggers = Steering(stage), Triggers(stage)
        self.mechanisms = Mechanisms(stage, self.vitals, save)

    @property
    def player_is_held(self) -> bool:
        return self.vitals.player_is_dead or self.timelines.cutscene

    def heeded(self, controls: Controls) -> Controls:
        """What is left of a tick's input while the player is held."""
        return Controls(pressed=controls.pressed & {"menu"}) if self.player_is_held else controls

    def move(self, dt: float) -> None:
        stage = self._stage
        self.vitals.step()
        move_entities(stage, dt, platformer.move_fallers(stage) if stage.scene.movement == "platformer" else [])

    def interact(self) -> None:
        if not self.vitals.player_is_dead:
            interaction.step(self._stage, self.poses)
            doors.lean_on_edges(self._stage)
        self.mechanisms.step()

    def place_player(self, at: str | None, crossing: Crossing | None = None) -> None:
        self.mechanisms.show()  # first, so that an open gate does not count as in the way
        self.steering.stop_player()
        self.vitals.stop_knockback(self._stage.player)
        arrival.place_player(self._stage, at, crossing)

    def put_player(self, point: tuple[float, float]) -> None:
        """At a point, or at the nearest one that is free."""
        stage, player = self._stage, self._stage.player
        point = cell_centre(point) if stage.scene.movement == "grid" else point
        player.position = ground_for(stage, player).nearest_free(Box.of(player).at(point)) or point
        stage.state.touching = {entity.id for entity in interaction.touched_by_player(stage)}

    def check_goal(self) -> None:
        stage, goal = self._stage, self._stage.build.game.goal
        if goal is not None and not stage.state.won and stage.holds(goal):
            self.actions.win()
            stage.flush()
