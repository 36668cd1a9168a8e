"""The game as a graph: positions, and moves between them that test and change only the facts that matter.

Every step that a real player can take is among the moves. A move with no assumption is one that they can always take,
unless a threat holds.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from doorsmith.mechanics.combat.contact_damage import CONTACT
from doorsmith.mechanics.switches.plate import sensitive_part
from doorsmith.model.logic.actions import WinAction
from doorsmith.scenes.entities.spawner import PLAYER_BODY
from doorsmith_editor.solver.actions import combat, walking
from doorsmith_editor.solver.actions.outcomes import FactFilter, FactFork, Leaf, Outcome, Pairs, Tree, nodes, try_out
from doorsmith_editor.solver.actions.player_actions import PlayerAction, actions_in, answer_action, continuations
from doorsmith_editor.solver.actions.presses import presses_in
from doorsmith_editor.solver.actions.puzzles import weights_in
from doorsmith_editor.solver.assumptions import Assumption, Chance, worse
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.arrivals import GAME_OVER, Arrival, OpenPage
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.facts import WON, Fact, FactTable
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.regions import Area
from doorsmith_editor.solver.search.blocks.regions import PUSH
from doorsmith_editor.solver.search.division import ArrivalPoints, Division, Route
from doorsmith_editor.solver.search.loose_solids import divide_by_loose_solids, has_loose_solids
from doorsmith_editor.solver.search.moves import DYING, END, FIRST_PAGE, START, Move, Position, Threat
from doorsmith_editor.solver.search.plenty import Plenty
from doorsmith_editor.solver.search.scene_regions import divide, draft_actions
from doorsmith_editor.solver.search.visits import VisitLog

_TAKE_A_PRESS = ("use", "fight", "strike", "harvest")
_ON_WALKING_OVER = ("touch", "area.entered", "area.left", "switched", "door.locked")


class _Way(NamedTuple):
    action: PlayerAction
    source: Position
    target: Position
    why: Assumption | None = None
    route: Route | None = None


class MoveGraph:
    """A fact matters if the goal, a way through, or a change of a fact that matters depends on it."""

    def __init__(self, world: SolverWorld, budget: Budget) -> None:
        self.world = world
        self.facts = FactTable(world)
        self.scene_regions: dict[str, Division] = {}
        self.start = PlayerAction("start", next(iter(world.scenes)), RuleInterpreter.begin_game, ())
        self.actions: dict[str, list[PlayerAction]] = {}
        self.pages: dict[Position, OpenPage] = {}
        self.plenty = Plenty(world, self.facts, START)
        self._budget = budget
        self._answers: dict[OpenPage, PlayerAction] = {}
        self._trees: dict[PlayerAction, Tree] = {}
        self._changeable: set[Fact] = set()
        self._arrival_points: dict[str, ArrivalPoints] = {scene: {} for scene in world.scenes}
        self._arrivals: dict[Arrival, dict[Position, Assumption | None]] = {GAME_OVER: {END: None}}
        self._filter = FactFilter(self.facts, self._changeable)
        self._goals = {scene: PlayerAction("goal", scene, _reach_goal, ()) for scene in world.scenes}
        self._threats: dict[str, list[PlayerAction]] = {}
        self._plate_tests: dict[Area, PlayerAction] = {}
        self._visits = VisitLog(world)
        self._is_draft = True
        self._inputs: dict[str, object] = {}
        self._outcomes: dict[PlayerAction, list[Outcome]] = {}
        self._drafts: dict[str, list[PlayerAction]] = {}
        for scene in world.scenes.values():
            budget.check()
            self._list_actions(scene)
        listed = (action for each in (*self.actions.values(), *self._threats.values()) for action in each)
        self._try([self.start, *listed, *self._goals.values(), *self._plate_tests.values()])
        self._settle(is_draft=True)
        self._settle(is_draft=False)

    @property
    def tracked(self) -> list[Fact]:
        return [*self._filter.tracked, *self.plenty.debts]

    @property
    def has_goal(self) -> bool:
        return self.world.game.goal is not None or WinAction in self.facts.action_kinds

    @cached_property
    def first_state(self) -> dict[Fact, object]:
        return {fact: self.facts.capped(fact, self.facts.first(fact)) for fact in self.tracked}

    @cached_property
    def goals(self) -> dict[str, list[Outcome]]:
        """The game is won in a scene when the guard of any of these holds."""
        return {"": []} | {
            scene: list(map(self.plenty.without_debt, self.outcomes(action))) for scene, action in self._goals.items()
        }

    @cached_property
    def threats(self) -> dict[str, list[Threat]]:
        """Of each scene as a whole. Automatic moves are threats too."""
        found: dict[str, list[Threat]] = {"": []}
        for scene, listed in self._threats.items():
            harmless = self.scene_regions[scene].harmless
            actions = (each for each in listed if each.automatic and each.automatic.entity not in harmless)
            found[scene] = [
                Threat(each.guard, a.automatic) for a in actions for each in self.outcomes(a) if a.automatic
            ]
            if unproven := self.scene_regions[scene].unproven:
                found[scene].insert(0, Threat(frozenset(), unproven))
        return found

    @cached_property
    def moves(self) -> list[Move]:
        """With the steps that have been settled since the last `renew` as they were."""
        goals = (each.guard for listed in self.goals.values() for each in listed)
        threats = (each.guard for listed in self.threats.values() for each in listed)
        return self.plenty.thinned(
            [settled for move in self._all_moves if (settled := _as_settled(move))], goals, threats
        )

    def renew(self) -> bool:
        """Take in the steps that have been settled. Gives whether that changes `moves`."""
        before = self.moves
        del self.moves
        if renewed := [divided for divided in self.scene_regions.values() if divided.renew()]:
            known = self._size
            self._try(action for each in renewed for action in each.actions() if action not in self._trees)
            if self._size[:-1] != known[:-1]:
                self._settle(is_draft=False)
                self._arrivals = {GAME_OVER: {END: None}}
                self._outcomes.clear()
                for name in ("first_state", "goals", "threats"):
                    vars(self).pop(name, None)
            del self._all_moves
        return self.moves != before

    def outcomes(self, action: PlayerAction) -> list[Outcome]:
        self._budget.check()
        is_step = action.kind in ("walk", "answer", "goal", "start", "threat", PUSH) or (
            action.kind == "landing" and not action.automatic
        )
        return self._filter.outcomes(self._trees[action], idle_too=is_step)

    @cached_property
    def _all_moves(self) -> list[Move]:
        ways = [_Way(self.start, START, START)]
        for scene, divided in self.scene_regions.items():
            for action, sources in divided.sources.items():
                if action.kind == "death" and action.reach is None:
                    ways.append(_Way(action, (scene, DYING), (scene, DYING)))
                    continue
                ways += (_Way(action, (scene, each), (scene, each), why) for each, why in sorted(sources.items()))
            ways += (_Way(x.action, (scene, x.source), (scene, x.target), x.why, x.route) for x in divided.walks)
            ways += (_Way(action, (scene, -each), (scene, each)) for each, action in divided.landings.items())
        moves = list(self._deaths())
        outcomes = self._outcomes
        self.pages.clear()
        pages: dict[tuple[Position, OpenPage], Position] = {}
        for action, source, target, why, route in ways:  # it grows by the pages that are opened
            if action not in outcomes:
                outcomes[action] = self._outside_cutscenes(action, self.outcomes(action))
            for guard, writes, adds, arrival, assumption, walked_in in outcomes[action]:
                if crossing := next(filter(None, (self._crossing(each, action) for each in sorted(walked_in))), None):
                    moves.append(Move(source, source, action, guard, frozenset(), frozenset(), crossing))
                move = Move(source, target, action, guard, writes - guard, adds, assumption)
                if isinstance(arrival, Arrival):
                    moves += self._arriving(move, why, arrival)
                    continue
                if arrival:
                    if (target, arrival) not in pages:
                        pages[target, arrival] = page = (action.scene, FIRST_PAGE + len(pages))
                        self.pages[page] = arrival
                        ways.append(_Way(self._answers[arrival], page, target))
                    move = move._replace(target=pages[target, arrival])
                unsure = why._replace(step=None) if why and why.step and why.step.leaves else why
                moves.append(move._replace(assumption=worse(assumption, _unless_proven(unsure)), route=route))
        return moves

    def _outside_cutscenes(self, action: PlayerAction, outcomes: list[Outcome]) -> list[Outcome]:
        """An unfinished cutscene holds the player as soon as they are back in its scene."""
        timelines = self.world.scenes[action.scene].model.timelines
        if action.kind not in _TAKE_A_PRESS or not timelines:
            return outcomes
        cursors = (fact for fact in self._filter.tracked if fact[:2] == ("timeline", action.scene) and fact[2])
        free = {(x, None) for x in cursors if timelines[x[2]].holds_player and timelines[x[2]].owner is None}
        guarded = (each._replace(guard=each.guard | free) for each in outcomes)
        return [each for each in guarded if len(dict(each.guard)) == len(each.guard)] if free else outcomes

    def _deaths(self) -> Iterator[Move]:
        nothing: Pairs = frozenset()
        for scene, divided in self.scene_regions.items():
            deaths = (action for action in divided.sources if action.kind == "death" and action.reach is None)
            if (death := next(deaths, None)) and (outcomes := self.outcomes(death)):
                why = min((each.assumption for each in outcomes), key=lambda each: each.chance if each else 0)
                for region in divided.sources[death]:
                    yield Move((scene, region), (scene, DYING), death, nothing, nothing, nothing, why)

    def _arriving(self, move: Move, why: Assumption | None, arrival: Arrival) -> Iterator[Move]:
        """`why` is the doubt of getting to where the move is made."""
        scene, source = move.source
        for there, unsure in self._targets(arrival).items():
            if arrival.in_flight_at and there[0] and move.action in self.scene_regions[scene or there[0]].sources:
                beyond = self.scene_regions[there[0]]
                for target, proof, route in self.scene_regions[scene].crossings(move.action, source, beyond, there[1]):
                    assumption = worse(move.assumption, _unless_proven(proof))
                    yield move._replace(target=(there[0], target), assumption=assumption, route=route)
                    unsure = unsure and unsure._replace(chance=max(unsure.chance, Chance.UNLIKELY))
            yield move._replace(target=there, assumption=worse(worse(move.assumption, _unless_proven(why)), unsure))

    def _list_actions(self, scene: SolverScene) -> None:
        world = self.world
        facts = self.facts
        self.actions[scene.id] = actions = [*actions_in(world, facts, scene), *combat.combat_in(world, facts, scene)]
        actions += weights_in(world, scene, self._budget)
        actions += presses_in(world, facts, scene)
        rules = (*world.game.rules, *scene.model.rules, *(world.player.rules or ()))
        rules += tuple(rule for each in scene.listeners for rule in each.parts.rules or ())
        if world.game.goal and any(rule.on == "game.won" and facts.matters(rule) for rule in rules):
            actions.append(PlayerAction("win", scene.id, _announce_win, ()))
        threats = list(combat.creature_threats(world, scene))
        if block := next((e for e in scene.entities.values() if e.parts.pushable and world.can_block(e)), None):
            threats.append((scene.assume(f"{block.title} may be pushed into the way", block), _always))
        self._threats[scene.id] = [PlayerAction("threat", scene.id, run, None, automatic=why) for why, run in threats]
        for entity in scene.plates if (world.player.body or PLAYER_BODY).solid else ():
            if entity.parts.plate and entity.parts.plate.by != "blocks":
                area = Area("plate", entity, sensitive_part(entity.box))
                self._plate_tests[area] = PlayerAction("touch", scene.id, partial(walking.step_on_and_off, area), ())

    def _crossing(self, scene_id: str, action: PlayerAction) -> Assumption | None:
        """If a timeline that walks the player there might take them over something that matters."""
        scene = self.world.scenes[scene_id]
        areas = (area.entity for area in self._areas(scene) if area.kind in ("touch", "plate"))
        things = [each for each in areas if each not in scene.touch_doors]  # the interpreter follows those
        # A rule may wait for a state that lasts only as long as the timeline, and so has no area.
        shared = (*self.world.game.rules, *scene.model.rules)
        for entity in (*scene.sensors, *scene.plates):
            rules = (rule for rule in (*shared, *(entity.parts.rules or ())) if rule.on in _ON_WALKING_OVER)
            is_a_door = entity.parts.door and entity not in scene.touch_doors
            things += [entity] if is_a_door or any(map(self.facts.matters, rules)) else []
        things += (a.entity for a in self.actions[scene_id] if a.kind == "checkpoint" and a.entity and self.outcomes(a))
        if thing := next((each for each in things if each is not action.entity), None):
            return scene.assume(
                f"a timeline walks the player, who may touch {thing.title} on the way", thing, Chance.UNMODELLED
            )
        return None

    def _targets(self, arrival: Arrival) -> dict[Position, Assumption | None]:
        if arrival not in self._arrivals:
            scene = self.world.scenes[arrival.scene]
            divided = self.scene_regions[arrival.scene]
            if entrance := divided.entrance(arrival):
                return {(scene.id, entrance): None}
            region_at = partial(divided.region_on_arrival, in_flight_at=arrival.in_flight_at)
            usual = dict.fromkeys(map(region_at, arrival.points) if arrival.points else divided.all_regions)
            unsure = scene.assume("the player may arrive in one part of it or in another") if len(usual) > 1 else None
            pushed_aside = scene.assume("something may stand where the player arrives", None, Chance.UNLIKELY)
            found: dict[int | None, Assumption | None] = dict.fromkeys(
                filter(None, map(region_at, arrival.detours if divided.may_be_taken(arrival) else ())), pushed_aside
            )
            targets = self._arrivals.setdefault(arrival, {})
            for region, why in (found | dict.fromkeys(usual, unsure)).items():
                if region is None:
                    targets[END] = scene.assume("the player is set down where they do not fit", None, Chance.UNMODELLED)
                else:
                    position = scene.id, -region if region in divided.landings else region
                    targets[position] = worse(why, divided.doubt_on_arrival(region))
        return self._arrivals[arrival]

    def _try(self, new: Iterable[PlayerAction]) -> None:
        waiting = list(new)
        while waiting:
            waiting += self._cutscene_threats(waiting)
            changed: dict[Fact, None] = {}
            opened: dict[OpenPage, None] = {}
            for action in waiting:
                self._trees[action] = tree = try_out(self.world, self.facts, action.scene, action.run, self._budget)
                for leaf in (node for node in nodes(tree) if isinstance(node, Leaf)):
                    changed |= {f: None for f, value in leaf.writes.items() if value != self.facts.first(f)}
                    changed |= dict.fromkeys(leaf.adds)
                    self._visits.note(action, leaf)
                    if isinstance(leaf.arrival, OpenPage):
                        opened[leaf.arrival] = None
                    elif leaf.arrival and leaf.arrival.scene:
                        points = self._arrival_points[leaf.arrival.scene].setdefault(leaf.arrival.in_flight_at, {})
                        points |= dict.fromkeys((*leaf.arrival.points, *leaf.arrival.detours))
            waiting = [
                each
                for fact in changed
                if fact not in self._changeable
                for each in continuations(self.world, self.facts, fact)
            ]
            for action in waiting:
                self.actions[action.scene].append(action)
            self._changeable.update(changed)
            waiting += (
                self._answers.setdefault(page, answer_action(page)) for page in opened if page not in self._answers
            )
            # A variable may have been given a value that those tried earlier never saw.
            if self.facts.has_grown:
                self.facts.has_grown = False
                waiting += [action for action, tree in self._trees.items() if self._is_stale(tree)]

    def _cutscene_threats(self, actions: Iterable[PlayerAction]) -> list[PlayerAction]:
        """A cutscene that starts by itself, again and again, holds the player for ever though it changes no fact."""
        threats = []
        for action in (
            each for each in actions if each.automatic and each.kind != "threat" and each not in self._trees
        ):
            if self.world.game.timelines or self.world.scenes[action.scene].model.timelines:
                threats.append(replace(action, kind="threat", run=partial(_holds_the_player, action)))
                self._threats[action.scene].append(threats[-1])
        return threats

    def _is_stale(self, tree: Tree) -> bool:
        forks = (node for node in nodes(tree) if isinstance(node, FactFork))
        return any(len(fork.branches) < len(self.facts.values(fork.fact)) for fork in forks)

    @property
    def _size(self) -> tuple[int, ...]:
        points = sum(len(each) for scene in self._arrival_points.values() for each in scene.values())
        visits = sum(sum(each.size) for each in self._visits.values())
        return len(self._filter.tracked), len(self._changeable), points, visits, len(self._trees)

    def _settle(self, is_draft: bool) -> None:
        """What matters depends on what is in the way, and the other way round, so both are worked out in turn.

        A draft does not divide the side-view scenes, or follow blocks and creatures, since that is slow.
        """
        self._is_draft = is_draft
        known = None
        while known != (known := self._size):
            for scene in self.world.scenes.values():
                self._budget.check()
                actions = self._draft(scene) if is_draft and scene.is_side_view else self._divide(scene)
                for action in (*actions, *self._threats[scene.id], self._goals[scene.id]):
                    self._filter.track_guards(self.outcomes(action))
            for action in (self.start, *self._answers.values()):
                self._filter.track_guards(self.outcomes(action))

    def _areas(self, scene: SolverScene) -> Iterator[Area]:
        standing = [entity for entity in scene.entities.values() if not entity.roams]
        yield from (Area("solid", e, e.box) for e in standing if self.world.can_block(e) and self._comes_and_goes(e))
        yield from (Area("hazard", e, e.box.grown(CONTACT)) for e in standing if self.world.can_hurt_player(e))
        touched = (
            action.entity for action in self.actions[scene.id] if action.kind == "touch" and self.outcomes(action)
        )
        yield from (Area("touch", entity, entity.box) for entity in dict.fromkeys(touched) if entity)
        yield from (area for area, test in self._plate_tests.items() if test.scene == scene.id and self.outcomes(test))

    def _draft(self, scene: SolverScene) -> list[PlayerAction]:
        areas = [area for area in self._areas(scene) if area.kind in ("solid", "hazard")]
        if self._inputs.get(scene.id) != areas:
            self._inputs[scene.id] = areas
            self._drafts[scene.id] = draft_actions(self.world, scene, areas)
            self._try(self._drafts[scene.id])
        return [*self.actions[scene.id], *self._drafts[scene.id]]

    def _divide(self, scene: SolverScene) -> list[PlayerAction]:
        """Gives its actions."""
        areas = list(self._areas(scene))
        points = self._arrival_points[scene.id]
        actions = self.actions[scene.id]
        visits = self._visits[scene.id] if not self._is_draft and has_loose_solids(self.world, scene) else None
        idle = {action for action in actions if not self.outcomes(action)} if scene.is_side_view or visits else set()
        now = areas, len(actions), idle, sum(map(len, points.values())) * scene.is_side_view, visits and visits.size
        if self._inputs.get(scene.id) != now:
            self._inputs[scene.id] = now
            divided = visits and divide_by_loose_solids(
                self.world, self.facts, scene, areas, actions, idle, visits, self._comes_and_goes, self._budget
            )
            divided = divided or divide(
                self.world, scene, areas, actions, idle, points, self._comes_and_goes, self._budget
            )
            self.scene_regions[scene.id] = divided
            self._try(action for action in divided.actions() if action not in self._trees)
        return self.scene_regions[scene.id].actions()

    def _comes_and_goes(self, entity: SolverEntity) -> bool:
        if entity.parts.follow or (entity.parent and self._comes_and_goes(entity.parent)):
            return True
        return any((kind, entity.scene, entity.id) in self._changeable for kind in ("gone", "off", "moved", "spawned"))


def _unless_proven(why: Assumption | None) -> Assumption | None:
    return why.rest if why and why.step and why.step.is_proven else why


def _as_settled(move: Move) -> Move | None:
    if (why := move.assumption) is None or why.step is None or why.step.is_proven is None:
        return move
    if why.step.is_refuted:
        return None
    failed = why._replace(chance=Chance.UNLIKELY, step=None, rest=None)
    return move._replace(assumption=why.rest if why.step.is_proven else failed)


def _reach_goal(game: RuleInterpreter) -> None:
    require(game.goal_is_met())


def _holds_the_player(action: PlayerAction, game: RuleInterpreter) -> None:
    action.run(game)
    game.settle()
    require(game.had_cutscene)


def _announce_win(game: RuleInterpreter) -> None:
    require(not game.memory.read(WON) and game.goal_is_met())
    game.win()


def _always(game: RuleInterpreter) -> None:
    pass
