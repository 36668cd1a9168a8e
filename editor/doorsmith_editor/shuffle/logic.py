"""What each marked place needs and what each item does, from one graph of moves that serves every arrangement.

A graph leaves out what cannot matter, so it is made of a changed game. Each marked place gives a token, which opens a
door at the start, and each marked item lies at the start too. The moves on those extra things are then left out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from doorsmith.banks.build import Bank, BankEntry, Build
from doorsmith.mechanics.items.loot import LOOTED
from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.components.items import Pickup
from doorsmith.model.entities.hierarchy import plain_instance
from doorsmith_editor.shuffle.places import Arrangement, ItemPlace
from doorsmith_editor.solver.actions.outcomes import Outcome, Pairs
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.model.facts import Fact
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.search.move_graph import MoveGraph
from doorsmith_editor.solver.search.moves import Move, is_in_play
from doorsmith_editor.solver.search.search import Search


class PlaceLogic:
    def __init__(self, build: Build, places: Sequence[ItemPlace], budget: Budget) -> None:
        self.budget = budget
        self._samples = {f"@item{at}": place for at, place in enumerate(places)}
        self._tokens = {place: f"@place{at}" for at, place in enumerate(places)}
        self._taken = {(_taken_fact(place), True): place for place in places}
        banks = [replace(entry, load=cache(partial(self._with_tokens, entry))) for entry in build.banks]
        world = SolverWorld(replace(build, banks=banks), budget)
        self.graph = MoveGraph(world, budget)
        self.moves: list[Move] = []
        """The likely ones."""
        self.effects: dict[ItemPlace, list[Outcome]] = {}
        """Of getting each item. One that bears on nothing has none."""
        self._read_the_graph()

    def renew(self) -> bool:
        """Take in the steps that have been settled. Gives whether that changes `moves`."""
        if has_changed := self.graph.renew():
            self._read_the_graph()
        return has_changed

    def place_taken_by(self, move: Move) -> ItemPlace | None:
        return next((self._taken[pair] for pair in move.writes if pair in self._taken), None)

    def looks_fine(self, arrangement: Arrangement) -> bool:
        """Whether it seems to have a win and no trap. Unlike a sweep, this follows what is spent, and one-way moves."""
        while (way := self._way_into_a_trap(arrangement)) is not None:
            # A jump that is not settled may lead into a trap that no player can reach.
            if all(move.step.settle() for move in way if move.step):
                return False
            self.renew()
        return True

    def _way_into_a_trap(self, arrangement: Arrangement) -> list[Move] | None:
        moves = [each for move in self.moves for each in self._with_its_item(move, arrangement)]
        search = Search(self.graph, moves, self.budget)
        winnable = search.leading_to(search.ends())
        for zone in filter(is_in_play, search.rounds):
            if (lost := search.reached[zone] & ~winnable[zone]).satisfiable():
                return search.way_to(zone, lost)
        return None

    def _with_its_item(self, move: Move, arrangement: Arrangement) -> Iterator[Move]:
        place = self.place_taken_by(move)
        effects = self.effects[arrangement[place]] if place else []
        if not effects:
            yield move
        for effect in effects:
            if len(dict(guard := move.guard | effect.guard)) == len(guard):
                adds = dict(move.adds)
                adds |= {fact: adds.get(fact, 0) + amount for fact, amount in effect.adds}
                writes = dict(move.writes) | dict(effect.writes)
                yield move._replace(guard=guard, writes=frozenset(writes.items()), adds=frozenset(adds.items()))

    def _read_the_graph(self) -> None:
        graph = self.graph
        likely = (move for move in graph.moves if move.is_likely)
        extra = {*self._samples, *self._tokens.values()}
        self.moves = [move for move in likely if not (move.action.entity and move.action.entity.id in extra)]
        for action in graph.actions[graph.start.scene]:
            if action.kind == "use" and action.entity and (item := self._samples.get(name := action.entity.id)):
                outcomes = (
                    each._replace(guard=_not_of(name, each.guard), writes=_not_of(name, each.writes))
                    for each in graph.outcomes(action)
                )
                self.effects[item] = [each for each in outcomes if each.writes or each.adds]

    def _with_tokens(self, entry: BankEntry) -> Bank:
        """A scene with nothing marked keeps its bank, and so the maps that the solver makes of it."""
        bank = entry.load()
        here = {place.entity.id: place for place in self._taken.values() if place.scene.model.id == entry.id}
        entities = [self._with_token(each, here[each.id]) if each.id in here else each for each in bank.scene.entities]
        if entry.index == 0:
            start = bank.scene.places.get(bank.scene.spawn or "", (0.0, 0.0))
            at_the_start = plain_instance("", None).model_copy(update={"pos": start})
            extra = {name: Components(pickup=_pickup_of(item)) for name, item in self._samples.items()}
            door = Door(to=entry.id, on="use")
            extra |= {name: Components(door=door.model_copy(update={"needs": name})) for name in self._tokens.values()}
            entities += (at_the_start.model_copy(update={"id": name, "components": extra[name]}) for name in extra)
        elif not here:
            return bank
        return replace(bank, scene=bank.scene.model_copy(update={"entities": tuple(entities)}))

    def _with_token(self, entity: Placement, place: ItemPlace) -> Placement:
        holder = place.holder.model_copy(update={"item": self._tokens[place], "count": 1})
        return entity.model_copy(update={"components": entity.components.model_copy(update={place.key: holder})})


def _taken_fact(place: ItemPlace) -> Fact:
    return "gone" if isinstance(place.holder, Pickup) else LOOTED.key, place.scene.model.id, place.entity.id


def _pickup_of(item: ItemPlace) -> Pickup:
    return Pickup(item=item.holder.item, count=item.holder.count)


def _not_of(entity: str, pairs: Pairs) -> Pairs:
    return frozenset(pair for pair in pairs if pair[0][-1] != entity)
