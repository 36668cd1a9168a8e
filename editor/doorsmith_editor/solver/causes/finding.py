"""Following what is never true back from the goal, to where it begins."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from doorsmith_editor.solver.assumptions import Chance
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.causes.conflicts import conflict_on, shortage
from doorsmith_editor.solver.causes.dead_ends import DeadEnds, why_never_given
from doorsmith_editor.solver.causes.ways import Need, Option, Way, Ways
from doorsmith_editor.solver.causes.wording import entity_of, is_plural, named, need_of, obstacle, placed, remark
from doorsmith_editor.solver.model.facts import WON, Fact
from doorsmith_editor.solver.report.verdict import Cause, Remark
from doorsmith_editor.solver.search.search import Search
from doorsmith_editor.solver.search.whole_graph import WholeGraph

MOST_CAUSES = 3


def find_causes(graph: WholeGraph, search: Search, most: Chance, budget: Budget) -> list[Cause]:
    """For a search that found no win with the steps of that chance or better. The likeliest comes first."""
    return _Finder(Ways(graph, search, most, budget)).causes()


class _Wanted(NamedTuple):
    need: Need
    providers: Collection[Option]
    chain: tuple[Remark, ...]


class _Finder:
    def __init__(self, ways: Ways) -> None:
        self._ways = ways
        self._world = ways.graph.world
        self._dead_ends = DeadEnds(ways)
        self._can_do = ways.spread(lambda _: False)[1]
        self._wanted: dict[Fact, _Wanted] = {}
        self._found: list[Cause] = []
        self._conflicts: list[Cause] = []
        self._cut_off: list[Cause] = []
        by_the_goal = [each for each in ways.goals if not each.guard.get(WON)]
        has_win_action = self._world.game.goal is None or ways.providers((WON, True))
        self._goals = dict.fromkeys(by_the_goal or (ways.goals if has_win_action else ()))

    def causes(self) -> list[Cause]:
        ways = self._ways
        if not self._goals:
            return [Cause(remark(f"the goal, {self._world.game.goal}, can never be true", None))]
        self._follow(self._goals, ())
        found = self._found or self._conflicts or self._cut_off
        if not found:
            # A shortcut that opens from the far side looks like a lock on its own key, once the main way is broken.
            lost = set(self._world.scenes) - ways.scenes
            found = [*map(Cause, self._dead_ends.broken_doors(lost, ways.scenes)), *self._rings()]
        return list({each.root.text: each for each in reversed(found)}.values())[::-1][:MOST_CAUSES]

    def _follow(self, ends: Collection[Option], chain: tuple[Remark, ...]) -> None:
        """Why none of these can be done. It tries each way round, until one ends in a cause."""
        if self._ways.path(ends, lambda _: True) is None:
            action = min((each.action for each in ends), key=lambda each: each.kind == "hazard")
            known = len(self._found)
            for need in (need for each in ends for need in each.missing if need[0][0] == "spawned"):
                if need[0] not in self._wanted:  # it would appear where the one that drops it is
                    self._want(need, chain)
            if len(self._found) > known:
                return
            dead_ends = self._dead_ends
            roots = dead_ends.of_entity(action.entity) if action.entity else dead_ends.of_scene(action.scene)
            self._found += (Cause(root, chain) for root in roots)
            return
        known = len(self._found)
        while len(self._found) == known and (path := self._ways.path(ends, lambda fact: fact not in self._wanted)):
            if (way := next((each for each in path if each.option.missing), None)) is None:
                if roots := conflict_on(self._ways, path):
                    self._conflicts.append(Cause(roots[0], (*chain, *roots[1:])))
                elif entity := path[-1].option.action.entity:
                    self._cut_off += (Cause(root, chain) for root in self._dead_ends.of_entity(entity))
                return
            for need in (need for need in way.option.missing if need[0] not in self._wanted):
                self._want(need, (*chain, need_of(self._world, way, need)))

    def _want(self, need: Need, chain: tuple[Remark, ...]) -> None:
        providers = self._ways.providers(need)
        if too_few := shortage(self._ways, need):
            used = {each.action.entity for each in providers if each in self._can_do}
            providers = [each for each in providers if each.action.entity not in used]
        self._wanted[need[0]] = _Wanted(need, dict.fromkeys(providers), chain)
        if providers:
            self._follow(self._wanted[need[0]].providers, (*chain, too_few) if too_few else chain)
        elif too_few:
            self._found.append(Cause(chain[-1]._replace(text=too_few.text), chain))
        else:
            root = why_never_given(self._world, need)
            self._found.append(Cause(root if root.scene else chain[-1]._replace(text=root.text), chain))

    def _rings(self) -> list[Cause]:
        """Of the things that lie behind themselves, the one that is most plainly to blame."""
        ways = self._ways
        ranked = []
        for fact, wanted in self._wanted.items():
            granted, wins = self._granting(fact)
            direct = ways.path(wanted.providers, fact.__eq__)
            if path := direct or ways.path(wanted.providers, granted.__contains__):
                has_way_round = ways.path(wanted.providers, fact.__ne__) is not None
                rank = not wins, has_way_round, fact[0] != "item", direct is None, len(path)
                ranked.append((rank, wanted, path, granted))
        if not ranked:
            return []
        _, wanted, path, granted = min(ranked, key=lambda each: each[0])
        return [self._ring(wanted, path, granted.__contains__)]

    def _granting(self, fact: Fact) -> tuple[set[Fact], bool]:
        """All that the player could have if they were given this, and whether they could then win."""
        granted = {fact}
        while True:
            done = self._ways.spread(granted.__contains__)[1]
            more = {each for option in done - self._can_do for each in (*option.leaf.writes, *option.leaf.adds)}
            if more <= granted:
                return granted, not done.isdisjoint(self._goals)
            granted |= more

    def _ring(self, first: _Wanted, path: Sequence[Way] | None, may_miss: Callable[[Fact], bool]) -> Cause:
        world = self._world
        links: dict[Fact, tuple[Need, Way, Way, Need]] = {}
        need = first.need
        while path and need[0] not in links and (way := next((each for each in path if each.option.missing), None)):
            links[need[0]] = need, path[-1], way, way.option.missing[0]
            need = way.option.missing[0]
            path = self._ways.path(set(self._ways.providers(need)), may_miss)
        if not links:
            return Cause(first.chain[-1], first.chain[:-1])
        ring = list(links.values())[list(links).index(need[0]) if need[0] in links else 0 :]
        chain = tuple(dict.fromkeys((*first.chain, *(need_of(world, way, after) for _, _, way, after in ring))))
        if len(ring) == 1 and ring[0][0][0] == ring[0][3][0]:
            giver = ring[0][1].option.action.entity
            if giver and not giver.parts.pickup and need[0][0] == "item":
                chain += (remark(f"{placed(world, giver)} gives {named(world, need)}", giver),)
            return Cause(self._behind_itself(*ring[0][:3]), chain)
        things = {fact: self._thing(need, end) for fact, (need, end, _, _) in links.items()}
        clauses = [
            f"{things[need[0]]} {'' if at else 'can be reached '}only with " + things.get(after[0], named(world, after))
            for at, (need, _, _, after) in enumerate(ring)
        ]
        return Cause(remark(", and ".join(clauses), ring[0][1].option.action.entity), chain)

    def _thing(self, need: Need, provider: Way) -> str:
        entity = entity_of(self._world, need[0]) or provider.option.action.entity
        return placed(self._world, entity) if entity and need[0][0] != "item" else named(self._world, need)

    def _behind_itself(self, need: Need, end: Way, blocked: Way) -> Remark:
        world = self._world
        source = end.option.action.entity
        where = world.title(end.option.action.scene)
        thing = obstacle(world, blocked, need[0])
        is_item = need[0][0] == "item"
        key = named(world, need) if is_item or source is None else source.title
        if thing is None or thing is source:
            verb = "had" if thing else "reached"
            text = f"{key} in {where} can be {verb} only with {named(world, need)}"
        elif thing.parts.door:
            opens = f"{key} to {thing.title}" if is_item else f"{key} that opens {thing.title}"
            text = f"{opens} is in {where}, behind that door"
        else:
            elsewhere = f", in {where}" if thing.scene != end.option.action.scene else ""
            text = (
                f"{key} that opens {placed(world, thing)} is behind {'them' if is_plural(thing) else 'it'}{elsewhere}"
            )
        return remark(text, source)._replace(scene=end.option.action.scene)
