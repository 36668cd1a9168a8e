"""Sets of states as binary decision diagrams, so that thirty keys in any order are one small diagram."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial, reduce
from operator import and_, or_
from typing import Any
from weakref import proxy

from oxidd.bdd import BDDFunction, BDDManager, BDDSubstitution
from oxidd.util import BooleanOperator

from doorsmith_editor.solver.actions.outcomes import Pairs
from doorsmith_editor.solver.model.facts import Fact, FactTable

States = BDDFunction
MOST_NODES = 1 << 23
_MOST_VALUES_IN_PLACE = 32


class StateSpace:
    """Each fact takes a few bits, which hold the index of its value. Facts that go together should be listed so."""

    def __init__(self, facts: FactTable, order: Sequence[Fact]) -> None:
        self._facts = facts
        self._manager = BDDManager(MOST_NODES, 1 << 18, 1)
        self.all, self.none = self._manager.true(), self._manager.false()
        # A large count is the sum of many flags. Above them, each of its values would have a diagram of its own.
        order = sorted(order, key=lambda fact: fact[0] == "item" and len(facts.values(fact)) > _MOST_VALUES_IN_PLACE)
        self._bits = {fact: self._manager.add_vars((len(facts.values(fact)) - 1).bit_length()) for fact in order}
        me = proxy(self)  # with no cycle, its diagrams are freed as soon as the search ends
        self.where = cache(partial(StateSpace._where, me))
        self._bits_of = cache(partial(StateSpace._all_bits, me))
        self._is = cache(partial(StateSpace._has_value, me))
        self._between = cache(partial(StateSpace._any_from, me))
        self._plus = cache(partial(StateSpace._sum, me))

    def __contains__(self, fact: Fact) -> bool:
        return fact in self._bits

    def after(self, states: States, allowed: States, writes: Pairs, adds: Pairs) -> States:
        if writes:
            states = states.apply_exists(BooleanOperator.AND, allowed, self._bits_of(writes)) & self.where(writes)
        else:
            states &= allowed
        for fact, amount in adds if states.satisfiable() else ():
            states = self._counted(states, fact, amount, forward=True)
        return states

    def before(self, states: States, allowed: States, writes: Pairs, adds: Pairs) -> States:
        for fact, amount in adds:
            states = self._counted(states, fact, amount, forward=False)
        if writes:
            states = states.apply_exists(BooleanOperator.AND, self.where(writes), self._bits_of(writes))
        return states & allowed

    def any_of(self, guards: Iterable[Pairs]) -> States:
        return reduce(or_, map(self.where, guards), self.none)

    def only(self, state: Mapping[Fact, Any]) -> States:
        return self._where(frozenset((fact, state[fact]) for fact in self._bits))

    def one_of(self, states: States) -> dict[Fact, Any]:
        """A state in which as little as can be has happened. The set must hold only states that were reached."""
        state = {}
        for fact in self._bits:
            first = self._facts.capped(fact, self._facts.first(fact))
            for value in (first, *self._facts.values(fact)):
                if (narrowed := states & self._is(fact, value)).satisfiable():
                    state[fact], states = value, narrowed
                    break
        return state

    def _counted(self, states: States, fact: Fact, amount: int, forward: bool) -> States:
        """A count is its own index, so its bits are replaced by those of a sum. It stops at 0 and at its top value."""
        top = self._facts.values(fact)[-1]
        amount = min(max(amount, -top), top)
        end = self._is(fact, top if amount > 0 else 0)
        bits = self._bits_of(frozenset([(fact, 0)]))
        low, high = max(-amount, 0), top - max(amount, 0)
        stopping = self._between(fact, high, top) if amount > 0 else self._between(fact, 0, low)
        if forward:
            shifted = states.substitute(self._plus(fact, -amount)) & self._between(fact, low + amount, high + amount)
            return shifted | states.apply_exists(BooleanOperator.AND, stopping, bits) & end
        shifted = states.substitute(self._plus(fact, amount)) & self._between(fact, low, high)
        return shifted | states.apply_exists(BooleanOperator.AND, end, bits) & stopping

    def _any_from(self, fact: Fact, low: int, high: int) -> States:
        return reduce(or_, (self._is(fact, value) for value in range(low, high + 1)), self.none)

    def _sum(self, fact: Fact, amount: int) -> BDDSubstitution:
        pairs = []
        carry = self.none
        for at, bit in enumerate(reversed(self._bits[fact])):
            own = self._manager.var(bit)
            is_set = amount >> at & 1
            pairs.append((bit, ~(own ^ carry) if is_set else own ^ carry))
            carry = own | carry if is_set else own & carry
        return BDDFunction.make_substitution(pairs)

    def _where(self, pairs: Pairs) -> States:
        return reduce(and_, (self._is(*pair) for pair in pairs), self.all)

    def _has_value(self, fact: Fact, value: Any) -> States:
        if isinstance(value, range):
            return self._between(fact, value[0], value[-1])
        index = self._facts.values(fact).index(value)
        manager = self._manager
        bits = enumerate(reversed(self._bits[fact]))
        return reduce(
            and_, (manager.var(bit) if index >> at & 1 else manager.not_var(bit) for at, bit in bits), self.all
        )

    def _all_bits(self, pairs: Pairs) -> States:
        return reduce(and_, (self._manager.var(bit) for fact, _ in pairs for bit in self._bits[fact]), self.all)
