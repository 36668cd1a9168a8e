"""Writing a plan as a tour. It goes through the deeds again with every fact, since any may change what is said."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from doorsmith_editor.analysis.solver import deeds
from doorsmith_editor.analysis.solver.deeds import Deed
from doorsmith_editor.analysis.solver.facts import Fact
from doorsmith_editor.analysis.solver.machine import Machine
from doorsmith_editor.analysis.solver.memory import OF_A_SCENE, Impossible, Memory, UnmadeChoice
from doorsmith_editor.analysis.solver.moves import Move, MoveGraph


class Narrator:
    def __init__(self, graph: MoveGraph) -> None:
        self._graph = graph
        self._state: dict[Fact, Any] = {}

    def tour(self, plan: Sequence[Move], heading: str, to_win: bool) -> str | None:
        """None if it would cross something that the bot cannot do."""
        graph, self._state, lines = self._graph, {}, [f"# {' '.join(heading.split())}"]
        position, stroll = graph.first_move().target, False
        for move in (graph.first_move(), *plan):
            deed, avoided = move.deed, self._to_avoid(move)
            machine = self._carry_out(move)
            if machine is None or not machine.is_playable or (deed.steps is None and deed.kind != "walk"):
                return None
            steps = list(deed.steps or ())
            if deed.kind == "walk" and deed.piece and (move.writes or move.adds or machine.arrival):
                steps = [f"use {deed.piece.tour_name}"]
            elif deed.kind == "timer" and stroll:
                steps.insert(0, self._step_to(move.source))
            for step in steps:
                lines += [*avoided, step] if step.startswith(("use", "goto", "harvest", "fight", "push")) else [step]
            lines += machine.steps
            if move.target[0] != position[0] and not (to_win and move is plan[-1]):
                lines.append(f"expect scene() == {move.target[0]!r}")
            position, stroll = move.target, deed.kind == "walk" and not machine.arrival
        if stroll or (to_win and not plan):
            lines += [*self._to_avoid(plan[-1]), self._step_to(position)] if plan else ["wait 1"]
        goal = graph.cast.game.goal
        machine = Machine(graph.cast, graph.facts, Memory(graph.facts, self._state, (), whole=True), position[0])
        if to_win and goal and machine.holds(goal) and not machine.assumed and "#" not in goal:
            lines.append(f"expect {' '.join(goal.splitlines()).strip()}")
        elif not lines[-1].startswith("expect"):
            lines.append(f"expect scene() == {position[0]!r}")
        return "\n".join(lines) + "\n"

    def _step_to(self, position: tuple[str, int]) -> str:
        return "goto {:g},{:g}".format(*self._graph.floors[position[0]].point_in(position[1]))

    def _carry_out(self, move: Move) -> Machine | None:
        """With the choices that have the planned outcome."""
        facts, tracked = self._graph.facts, set(self._graph.tracked)
        for machine in self._every_way(move.deed):
            memory = machine.memory
            kept = {f: v for f, v in self._state.items() if not (f[0] in OF_A_SCENE and f[1] in memory.resets)}
            after = kept | memory.writes
            changed = {fact for fact in tracked & memory.writes.keys() if after[fact] != self._value(fact)}
            planned = {fact for fact, _ in move.writes | move.adds}
            as_written = all(
                facts.capped(fact, after.get(fact, facts.first(fact))) == value for fact, value in move.writes
            )
            as_counted = all(fact in memory.writes for fact, _ in move.adds)
            has_choices = any(step.startswith("choose") for step in machine.steps)
            if not has_choices or (
                as_written and as_counted and changed <= planned and machine.room.model.id == move.target[0]
            ):
                self._state = after
                return machine
        return None

    def _every_way(self, deed: Deed) -> Iterator[Machine]:
        """The shortest talk first."""
        graph, waiting = self._graph, [tuple[int, ...]()]
        for choices in waiting:
            machine = Machine(
                graph.cast, graph.facts, Memory(graph.facts, self._state, choices, whole=True), deed.scene
            )
            try:
                deed.run(machine)
                machine.settle()
            except UnmadeChoice as unmade:
                waiting += [(*choices, option) for option in range(unmade.options)]
            except Impossible:
                continue
            else:
                yield machine

    def _to_avoid(self, move: Move) -> list[str]:
        """What the bot might brush on its way, and so do what the plan does not."""
        graph, scene, names = self._graph, move.deed.scene, []
        for piece in graph.barriers[scene]:
            if piece is not move.deed.piece and not piece.parts.door:  # it keeps off doors by itself
                trial = Deed("touch", scene, partial(deeds.touch, piece), ())
                for machine in self._every_way(trial):
                    if machine.arrival or any(
                        value != self._value(fact) for fact, value in machine.memory.writes.items()
                    ):
                        names.append(f"avoid {piece.tour_name}")
        return names

    def _value(self, fact: Fact) -> Any:
        return self._state.get(fact, self._graph.facts.first(fact))
