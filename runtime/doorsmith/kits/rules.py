"""Running the game's and the scenes' rules, and watching for the goal."""

from doorsmith.core.events import Event
from doorsmith.ecs.entity import Entity
from doorsmith.model.actions import Action, SpawnAction
from doorsmith.scenes.spawner import Start
from doorsmith.scenes.stage import Stage
from doorsmith.scenes.state import Move

EVENTS = ("game.start", "scene.left", "scene.entered", "pickup", "door.locked", "game.won")


class Rules:
    """The game's rules hear an event first, then the scene's, each in listed order."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        stage.events.on("*", self._hear)

    def check_goal(self) -> None:
        stage, goal = self._stage, self._stage.build.game.goal
        if goal is not None and not stage.state.won and stage.holds(goal):
            stage.state.won = True
            stage.events.emit("game.won")
            stage.flush()

    def _hear(self, event: Event) -> None:
        stage = self._stage
        scene = stage.departed if event.name == "scene.left" else stage.current
        for rule in (*stage.build.game.rules, *(scene._bank.scene.rules if scene else ())):
            if rule.on == event.name and stage.holds(rule.where, event.data):
                for action in rule.do:
                    self._do(action)

    def _do(self, action: Action) -> None:
        stage = self._stage
        if not isinstance(action, SpawnAction):
            stage.request(Move(action.travel, action.at))
        elif action.spawn not in stage.build.archetypes:
            stage.report(f"A rule spawns {action.spawn!r}, but there is no such archetype.")
        elif stage.current:
            target = stage.target(action.at) or stage.spawn_point()
            stage.spawner.spawn_later(action.spawn, Start(target.position if isinstance(target, Entity) else target))
