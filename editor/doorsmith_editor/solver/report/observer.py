"""Reading the solver's facts from a real run."""

from collections import defaultdict
from typing import Any

from doorsmith.core.input import Controls
from doorsmith.mechanics.shop.stock import times_sold
from doorsmith.mechanics.story.input_events import ACTIONS_DOWN
from doorsmith.mechanics.switches.plate import sensitive_part
from doorsmith.physics.box import Box, Point
from doorsmith.run import Run
from doorsmith.scenes.observer import RunCommand
from doorsmith.scenes.state_fields import STATE_FIELDS
from doorsmith_editor.solver.model.entities import SolverEntity
from doorsmith_editor.solver.model.facts import RESET_WITH_THE_SCENE, Fact
from doorsmith_editor.solver.model.tile_gates import TileGate
from doorsmith_editor.solver.search.move_graph import MoveGraph
from doorsmith_editor.solver.search.moves import Position
from doorsmith_editor.solver.search.search import State

_UNKNOWN = object()


class FactObserver:
    """It notes each scene's facts as the player leaves it."""

    def __init__(self, graph: MoveGraph, run: Run) -> None:
        self._graph = graph
        self._run = run
        self._left: dict[Fact, Any] = {}
        self._of_scene: dict[str, list[Fact]] = defaultdict(list)
        for fact in graph.tracked:
            if fact[0] in RESET_WITH_THE_SCENE and fact[1]:
                self._of_scene[fact[1]].append(fact)
        run.observer = self

    def before(self, controls: Controls, screen_seconds: float | None) -> Controls:
        return controls

    def after(self) -> None:
        context = self._run.context
        if (move := context.state.pending) and context.scene_id:
            facts = self._graph.facts
            forgets = move.restart or self._graph.world.scenes[context.scene_id].model.revisit == "reset"
            for fact in self._of_scene[context.scene_id]:
                is_reset = (forgets and facts.is_reset_with_its_scene(fact)) or fact[0] == "inside"
                self._left[fact] = facts.first(fact) if is_reset else self._here(fact)
            if move.scene != context.scene_id or move.restart or move.reenter:
                self._left |= {fact: facts.first(fact) for fact in facts.forgotten(context.scene_id, move.reenter)}

    def on_command(self, command: RunCommand, slot: str) -> None:
        pass

    def position_and_state(self) -> tuple[Position, State] | None:
        """None if the run is in a state that the facts cannot hold, such as the middle of a dialogue."""
        graph = self._graph
        context = self._run.context
        if context.covered or self._run.mechanics.player_is_held or context.scene_id is None:
            return None
        state = {}
        for fact in graph.tracked:
            if fact[0] not in RESET_WITH_THE_SCENE:
                value = self._of_the_game(fact)
            elif fact[1] in (context.scene_id, ""):
                value = self._here(fact)
            else:
                value = self._left.get(fact, graph.facts.first(fact))
            if value is _UNKNOWN or (value := graph.facts.capped(fact, value, grow=False)) not in graph.facts.values(
                fact
            ):
                return None
            state[fact] = value
        region = graph.scene_regions[context.scene_id].region_seen(context.player.position, self._position_of)
        return None if region is None else ((context.scene_id, region), state)

    def _position_of(self, entity: SolverEntity) -> Point:
        live = self._run.context.world.find(entity.id)
        return entity.box[:2] if live is None else live.position

    def _of_the_game(self, fact: Fact) -> Any:
        state = self._run.context.state
        match fact:
            case ("item", name):
                return state.inventory[name]
            case ("latch", name):
                return _UNKNOWN if "@" in name.partition("/")[2] else name in state.latches  # a spawned thing's own
            case ("variable", name):
                return state.variables.get(name, 0)
            case ("timer", name):
                return any(timer[1:] == ("timer", {"timer": name}) for timer in state.timers)
            case ("down", name):
                return name in ACTIONS_DOWN.get(self._run.context.player)
            case ("entrance", scene):
                return state.entrance[1] if state.entrance and state.entrance[0] == scene else None
            case ("checkpoint",):
                return state.checkpoint and tuple(state.checkpoint)
        return state.won

    def _here(self, fact: Fact) -> Any:
        context = self._run.context
        kind, home, name = fact[:3]
        if kind == "timeline":
            return _UNKNOWN if any(cursor["name"] == name for cursor in context.state.timelines) else None
        scene = self._graph.world.scenes[home]
        if kind in ("blocks", "loaded") and fact in (
            seen := self._graph.scene_regions[home].facts_seen(self._position_of)
        ):
            return seen[fact]
        if kind == "population":
            zones = {
                each.id: known.zone if (known := scene.entities.get(each.id)) else ""
                for each in context.world.instances(name)
            }
            return sum(zone == fact[3] for entity, zone in zones.items() if entity != context.player.id)
        if kind == "loaded" or name not in scene.entities:
            return self._graph.facts.first(fact)  # the search lets a weight come or go at any time
        entity = scene.entities[name]
        return self._of_spawned(kind, entity, fact) if entity.spawned else self._of_placed(kind, entity, fact)

    def _of_spawned(self, kind: str, entity: SolverEntity, fact: Fact) -> Any:
        scene = self._graph.world.scenes[entity.scene]
        live = [
            each for each in self._run.context.world.instances(entity.archetype or "") if each.id not in scene.entities
        ]
        if not live:
            return self._graph.facts.first(fact)
        is_only_site = sum(each.spawned for each in scene.instances[entity.archetype]) == 1
        return len(live) if kind == "spawned" and is_only_site else _UNKNOWN

    def _of_placed(self, kind: str, entity: SolverEntity, fact: Fact) -> Any:
        context = self._run.context
        if isinstance(entity, TileGate):
            return kind == "off" and not context.scene.blocked(*entity.box[:2])
        if (live := context.world.find(entity.id)) is None:
            return kind == "gone" or self._graph.facts.first(fact)
        me = Box.of(context.player)
        match kind:
            case "sales":
                return times_sold(live, int(fact[3]))
            case "off":
                return not live.switched_on
            case "moved":
                return tuple(live.position) != entity.box[:2]
            case "inside":
                return live.active and me.overlaps(entity.box)
            case "pressed":
                return live.active and me.overlaps(sensitive_part(entity.box))
        return kind in STATE_FIELDS and STATE_FIELDS[kind].get(live)
