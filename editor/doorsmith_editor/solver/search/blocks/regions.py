"""A scene with blocks, as the graph of moves sees it.

Each of its regions is a class: all the arrangements, each with a part of the floor, from which the same can follow.
Where the player can come back to blocks that they have moved, a fact holds the kind of arrangement that they left.
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

from doorsmith.physics.box import Point
from doorsmith_editor.solver.actions import interactions
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.assumptions import Assumption, Chance, worse
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.arrivals import Arrival
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.facts import Fact
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.bisimulation import SILENT, classes_of, numbered
from doorsmith_editor.solver.reachability.blocks.arrangements import QUIET, Arrangement, Link, Push, loaded_plates
from doorsmith_editor.solver.reachability.blocks.floor import Part
from doorsmith_editor.solver.reachability.blocks.spots import Weighing
from doorsmith_editor.solver.reachability.regions import Area
from doorsmith_editor.solver.reachability.side_view.spec import ComesAndGoes
from doorsmith_editor.solver.search.blocks.puzzle import Puzzle, can_follow, outlines_of, weighed_plates
from doorsmith_editor.solver.search.division import Division, Walk
from doorsmith_editor.solver.search.scene_regions import SceneRegions
from doorsmith_editor.solver.search.visits import Visits

PUSH = "block"
"""The kind of the actions that push one."""
_APPROXIMATE_KINDS = ("push", "weight", "puzzle")
"""The kinds of action that stand for the blocks where they are not followed."""
_MOST_CLASSES = 4000
_MOST_KINDS = 200


def divide_by_blocks(
    world: SolverWorld,
    scene: SolverScene,
    areas: Sequence[Area],
    actions: Sequence[PlayerAction],
    idle: Collection[PlayerAction],
    visits: Visits,
    comes_and_goes: ComesAndGoes,
    budget: Budget,
) -> Division | None:
    """None where the blocks cannot be followed."""
    if not can_follow(world, scene, visits, comes_and_goes) or any(area.kind == "hazard" for area in areas):
        return None
    actions = [each for each in actions if each.kind not in _APPROXIMATE_KINDS]
    base = SceneRegions(world, scene, areas, actions, comes_and_goes, outlines=outlines_of(scene), merges=False)
    walks = [(each.source, each.target) for each in base.walks]
    # What is aimed from a point may meet a block on its way.
    aimed = (each.entity.parts.pushable or each.point for each in actions if each.entity and each not in idle)
    if base.unproven or any(aimed) or sorted(walks) != sorted(base.regions.borders):
        return None
    puzzle = Puzzle(world, scene, base, visits, comes_and_goes)
    if not puzzle.search(budget):
        return None
    divided = BlockRegions(puzzle, idle)
    return divided if divided.classify(budget) else None


class BlockRegions(Division):
    def __init__(self, puzzle: Puzzle, idle: Collection[PlayerAction]) -> None:
        super().__init__(puzzle.base.areas)
        self.puzzle = puzzle
        self.harmless = {each.id for each in (*puzzle.blocks, *weighed_plates(puzzle.scene))}
        self.classes: list[int] = []
        """Of each node."""
        self.entrances: dict[Arrival, int] = {}
        """A region for the moment before the player is set down, since where depends on the blocks."""
        self._scene = puzzle.scene
        self._idle = idle
        self._fact: Fact = ("blocks", puzzle.scene.id, "")
        self._kinds: dict[Arrangement, int] = {}
        """Arrangements of one kind are alike to a player who comes back. The first is of kind 0."""
        self._examples: dict[int, int] = {}
        self._walks = {(each.source, each.target): each for each in puzzle.base.walks}
        self._pushes: dict[tuple[Push, int | None], PlayerAction] = {}
        self._doable: dict[Part, dict[PlayerAction, Assumption | None]] = {}
        self._within = cache(puzzle.floor.within)

    def classify(self, budget: Budget) -> bool:
        """False if there are too many classes."""
        puzzle = self.puzzle
        nodes = puzzle.graph.nodes
        steps = self._labelled_steps()
        plates = {blocks: loaded_plates(blocks) for blocks in puzzle.entries}
        returns = [arrival for arrival, is_return in puzzle.arrivals.items() if is_return]
        keys: list[Hashable] = [plates[blocks] if returns else None for blocks in plates]
        while len(set(keys)) != len(set(self._kinds.values())):
            self._kinds = kinds = dict(zip(plates, numbered(keys), strict=True))
            alike = numbered((part.region, plates[blocks], kinds[blocks]) for blocks, part in nodes)
            self.classes = classes = [each + 1 for each in classes_of(alike, steps, budget.check)]
            keys = [
                (kinds[blocks], *(frozenset(None if n is None else classes[n] for n in own[each]) for each in returns))
                for blocks, own in puzzle.entries.items()
            ]
            if max(classes, default=0) > _MOST_CLASSES or len(set(keys)) > _MOST_KINDS:
                return False
        self._add_classes()
        self._add_entrances()
        return True

    def action_of(self, source: int, link: Link) -> PlayerAction:
        """For a link from a node."""
        if not isinstance(push := link.what, Push):
            return self._walks[push].action
        before, after = (self._kinds[self.puzzle.graph.nodes[each].blocks] for each in (source, link.target))
        key = push, None if after == before else after
        if key not in self._pushes:
            walks = {each: self._walks[each] for each in push.events if not isinstance(each, Weighing)}
            self._pushes[key] = PlayerAction(PUSH, self._scene.id, partial(_push, *key, self._fact, walks), ())
        return self._pushes[key]

    def doable(self, part: Part) -> dict[PlayerAction, Assumption | None]:
        if part not in self._doable:
            self._doable[part] = dict(self._actions_from(part))
        return self._doable[part]

    def entrance(self, arrival: Arrival) -> int | None:
        return self.entrances[arrival]

    def region_at(self, point: Point) -> int | None:
        return self._class_at(self.puzzle.first, point)

    def region_seen(self, point: Point, position_of: Callable[[SolverEntity], Point]) -> int | None:
        return self._class_at(self._seen(position_of), point)

    def facts_seen(self, position_of: Callable[[SolverEntity], Point]) -> Mapping[Fact, Any]:
        blocks = self._seen(position_of)
        loaded = loaded_plates(blocks)
        facts: dict[Fact, Any] = {("loaded", each.scene, each.id): each in loaded for each in self._scene.plates}
        return facts | {self._fact: self._kinds.get(blocks, -1) or None}

    def point_in(self, region: int) -> Point:
        if region not in self._examples:
            return next(arrival.points[0] for arrival, each in self.entrances.items() if each == region)
        return self.puzzle.floor.point_in(self.puzzle.graph.nodes[self._examples[region]].part)

    def has_two_sides(self, action: PlayerAction) -> bool:
        return self.puzzle.base.has_two_sides(action)

    def _seen(self, position_of: Callable[[SolverEntity], Point]) -> Arrangement:
        return self.puzzle.arrangement_of([position_of(block) for block in self.puzzle.blocks])

    def _class_at(self, blocks: Arrangement, point: Point) -> int | None:
        node = self.puzzle.node_at(blocks, point)
        return self.classes[self.puzzle.graph.numbers[node]] if node in self.puzzle.graph.numbers and node else None

    def _actions_from(self, part: Part) -> Iterator[tuple[PlayerAction, Assumption | None]]:
        for action, regions in self.puzzle.base.sources.items():
            if part.region not in regions:
                continue
            if action.point:
                if part.points & self.puzzle.floor.around(action.point):
                    yield action, regions[part.region]
            elif not (action.entity and action.reach) or part.points & self._within(action.entity.box, action.reach):
                yield action, regions[part.region]
            elif action.far_reach and part.points & self._within(action.entity.box, action.far_reach[0]):
                yield action, worse(regions[part.region], action.far_reach[1])

    def _labelled_steps(self) -> list[list[tuple[int, int]]]:
        labels: dict[Hashable, int] = {QUIET: SILENT}
        own: dict[Part, list[int]] = {}
        steps = []
        for number, ((_, part), links) in enumerate(zip(self.puzzle.graph.nodes, self.puzzle.graph.links, strict=True)):
            if part not in own:
                doable = (each for each in self.doable(part).items() if each[0] not in self._idle)
                own[part] = [labels.setdefault(each, len(labels)) for each in doable]
            steps.append([(labels.setdefault(link.what, len(labels)), link.target) for link in links])
            steps[-1] += [(label, number) for label in own[part]]
        return steps

    def _add_classes(self) -> None:
        graph, base, classes = self.puzzle.graph, self.puzzle.base, self.classes
        text = "a block may be pushed from off its middle, or the player may get into a gate while it slides"
        unsure_push = self._scene.assume(text, self.puzzle.blocks[0], Chance.UNLIKELY)
        self.sources = {action: {} for action in base.sources}
        seen: set[tuple[object, ...]] = set()
        for number, ((_, part), here) in enumerate(zip(graph.nodes, classes, strict=True)):
            self._examples.setdefault(here, number)
            for action, why in self.doable(part).items():
                if self.sources[action].setdefault(here, why) and why is None:
                    self.sources[action][here] = None
            for link in graph.links[number]:
                there = classes[link.target]
                if (link.what is not QUIET or there != here) and (key := (here, there, link.what)) not in seen:
                    seen.add(key)
                    what = link.what
                    why = (None if what.is_sure else unsure_push) if isinstance(what, Push) else self._walks[what].why
                    self.walks.append(Walk(here, there, self.action_of(number, link), why))
        self.all_regions = list(self._examples)

    def _add_entrances(self) -> None:
        puzzle, scene = self.puzzle, self._scene
        self.entrances = {arrival: len(self._examples) + at for at, arrival in enumerate(puzzle.arrivals, 1)}
        unsure_part = scene.assume("the player may arrive in one part of it or in another")
        no_room = scene.assume("blocks may leave the player no room where they arrive", None, Chance.UNMODELLED)
        examples = {kind: blocks for blocks, kind in reversed(self._kinds.items())}
        for kind, blocks in sorted(examples.items()):
            loaded = [each for each in scene.plates if each in loaded_plates(blocks)]
            arrive = PlayerAction("landing", scene.id, partial(_arrive, self._fact, kind, loaded), ("wait 2",))
            for arrival, nodes in puzzle.entries[blocks].items():
                source = self.entrances[arrival]
                found = {None if each is None else self.classes[each]: each for each in nodes}
                for there, node in found.items():
                    if there is None or node is None:
                        self.walks.append(Walk(source, source, arrive, no_room))
                        continue
                    if landing := puzzle.base.landings.get(puzzle.graph.nodes[node].part.region):
                        self.landings[there] = landing
                    self.walks.append(
                        Walk(
                            source,
                            -there if landing else there,
                            arrive,
                            unsure_part if found.keys() - {there} else None,
                        )
                    )


def _push(
    push: Push, kind: int | None, fact: Fact, walks: Mapping[tuple[int, int], Walk], game: RuleInterpreter
) -> None:
    """`kind` is that of the new arrangement, if it is another."""
    require(not any(game.is_active(each) if each.parts.door else game.blocks(each) for each in push.obstacles))
    if kind is not None:
        game.memory.write(fact, kind or None)
    if push.block:
        game.emit("pushed", push.block)
    for event in push.events:
        game.end_tick()
        if isinstance(event, Weighing):
            interactions.set_weight(event.plate, game, "loaded", event.is_on)
        else:
            game.assume(walks[event].why)
            walks[event].action.run(game)


def _arrive(fact: Fact, kind: int, loaded: Sequence[SolverEntity], game: RuleInterpreter) -> None:
    """The player arrives, and finds an arrangement of one kind."""
    require(game.memory.read(fact) == (kind or None))
    for plate in loaded:
        interactions.set_weight(plate, game, "loaded", True)
