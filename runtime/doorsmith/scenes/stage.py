"""What the kits of one run share."""

from collections.abc import Mapping
from typing import Any

from doorsmith.banks.build import Bank, Build
from doorsmith.core.events import EventScope
from doorsmith.core.input import Controls
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.world import World
from doorsmith.model.expressions import Expression, ExpressionError, Functions
from doorsmith.scenes.spawner import Spawner
from doorsmith.scenes.state import GameState, Move


class Stage:
    """The world, the state, the current scene and the game's events."""

    def __init__(self, build: Build) -> None:
        self.build = build
        self.world = World()
        self.state = GameState()
        self.events = EventScope()
        self.notices = EventScope()
        """For whoever shows the game: `notice` carries `text`, and `left_out` a `move`. They are not state."""
        self.spawner = Spawner(self.world, self.state, build.archetypes)
        self.player = self.spawner.make_player(build.game.player)
        self.controls = Controls()
        self.bank: Bank | None = None
        """The current scene. None until the first has loaded."""
        self._expressions: dict[str, Expression] = {}
        self._reported: set[str] = set()

    @property
    def scene_id(self) -> str | None:
        return self.bank.scene.id if self.bank else None

    def request(self, move: Move) -> bool:
        """Ask for a move at the end of this tick. The last request wins. One for an unknown scene is refused."""
        if move.scene in self.build.left_out:
            self.notices.emit("left_out", move=move, name=self.build.left_out[move.scene])
        elif not any(entry.id == move.scene for entry in self.build.banks):
            self.notices.emit("notice", text=f"There is no scene {move.scene!r}.")
        else:
            self.state.pending = move
            return True
        return False

    def target(self, name: str | None) -> tuple[float, float] | Entity | None:
        """The place, the entity or the archetype's first live instance that `name` names in the current scene."""
        if name is None or self.bank is None:
            return None
        return self.bank.scene.places.get(name) or self.world.find(name) or next(iter(self.world.instances(name)), None)

    def spawn_point(self) -> tuple[float, float]:
        """Where things appear by default: the scene's spawn, or else its middle."""
        assert self.bank is not None
        width, height = self.bank.terrain.measures.size
        return self.bank.scene.places.get(self.bank.scene.spawn or "", (width // 2 + 0.5, height // 2 + 0.5))

    def evaluate(self, text: str, event: Mapping[str, Any] | None = None) -> Any:
        """Raises `ExpressionError`."""
        if text not in self._expressions:
            self._expressions[text] = Expression(text)
        return self._expressions[text].evaluate(self._functions(), event)

    def holds(self, condition: str | None, event: Mapping[str, Any] | None = None) -> bool:
        """Whether a condition is true. No condition is true; a faulty one is false, and is reported once."""
        try:
            return condition is None or bool(self.evaluate(condition, event))
        except ExpressionError as error:
            self.report(str(error))
            return False

    def report(self, fault: str) -> None:
        if fault not in self._reported:
            self._reported.add(fault)
            self.notices.emit("notice", text=fault)

    def _functions(self) -> Functions:
        state, world = self.state, self.world
        return {
            "scene": lambda: self.scene_id,
            "visited": state.visited,
            "latch": state.latches.__contains__,
            "has": lambda item: state.inventory[item] > 0,
            "count": state.inventory.__getitem__,
            "alive": lambda entity_id: world.find(entity_id) is not None,
            "population": lambda archetype: len(world.instances(archetype)),
        }
