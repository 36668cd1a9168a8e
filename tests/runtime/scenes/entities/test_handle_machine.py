"""Random play, against a model that knows only which handles must be alive."""

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from doorsmith import Light, Run
from doorsmith.testing.bot import settle
from support.games import thing
from support.scripts import CUT

PICKS = st.integers(0, 40)


def outline(world):
    return [(e.id, e.parent and e.parent.id, e.active, e.position, e.components, dict(e.props)) for e in world]


class Play(RuleBasedStateMachine):
    def __init__(self, build):
        super().__init__()
        self.run = Run(build)
        settle(self.run)
        self.game, self.world = self.run.game, self.run.game.world
        self.queries = {kinds: self.world.query(*kinds) for kinds in [(), (Light,)]}
        self.rats = self.world.query(archetype="rat")
        self.alive, self.dead, self.saved, self.marks = {}, set(), None, 0
        self.meet_newcomers()

    def teardown(self):
        self.run.close()
        assert not any(handle.get() for handle in self.alive)

    def meet_newcomers(self):
        for entity in self.world:
            if entity.handle not in self.alive:
                assert entity.handle not in self.dead
                self.marks += 1
                self.alive[entity.handle] = entity.props["mark"] = self.marks

    def settle(self, ending=()):
        for handle in [entity.handle for entity in ending]:
            self.dead.add(handle)
            del self.alive[handle]
        settle(self.run)
        self.run.frame(0)

    def pick(self, number):
        return list(self.world)[number % len(self.world)]

    @rule(archetype=st.sampled_from(["rat", "moth"]), parent=st.none() | PICKS)
    def spawn(self, archetype, parent):
        handle = self.game.spawn(archetype, "start", parent=None if parent is None else self.pick(parent))
        assert handle.get() is None
        self.settle()
        assert handle.get().archetype == archetype
        self.meet_newcomers()

    @rule(number=PICKS)
    def destroy(self, number):
        if (entity := self.pick(number)) is not self.game.player:
            carried = set() if entity in self.game.player.subtree() else set(self.game.player.subtree())
            entity.destroy()
            self.settle(set(entity.subtree()) - carried)

    @rule(number=PICKS, parent=st.none() | st.just(0) | PICKS)
    def reparent(self, number, parent):
        entity, parent = self.pick(number), None if parent is None else self.pick(parent)
        if parent not in entity.subtree():
            entity.set_parent(parent)
            self.settle()
            assert entity.parent is parent

    @rule(number=PICKS, on=st.booleans())
    def activate(self, number, on):
        self.pick(number).set_active(on)

    @rule(number=PICKS)
    def toggle_light(self, number):
        entity = self.pick(number)
        entity.remove(Light) if entity.get(Light) else entity.add(Light(radius=number + 1))
        self.settle()

    @rule(scene=st.sampled_from(["hall", "vault"]))
    def travel(self, scene):
        self.game.request_scene(scene)
        self.settle(set(self.world) - set(self.game.player.subtree()))
        self.meet_newcomers()

    @rule()
    def save(self):
        self.game.save("a")
        self.settle()
        self.saved = self.run.state_hash(), outline(self.world)

    @precondition(lambda self: self.saved)
    @rule()
    def load(self):
        self.game.load("a")
        self.settle(self.world)
        assert (self.run.state_hash(), outline(self.world)) == self.saved
        self.meet_newcomers()

    @rule()
    def save_and_load(self):
        self.save()
        self.load()

    @invariant()
    def handles_resolve_rightly(self):
        assert {handle: handle.get().props["mark"] for handle in self.alive} == self.alive
        assert (len(self.world), [handle for handle in self.dead if handle.get()]) == (len(self.alive), [])

    @invariant()
    def queries_equal_a_naive_filter(self):
        def is_on(entity):
            return entity is None or (entity.switched_on and is_on(entity.parent))

        active = list(filter(is_on, self.world))
        for kinds, query in self.queries.items():
            assert list(query) == [entity for entity in active if all(map(entity.get, kinds))]
        assert list(self.rats) == [entity for entity in active if entity.archetype == "rat"]


@pytest.mark.slow
def test_no_handle_resolves_wrongly_and_no_query_goes_stale(game):
    game.set(transition=CUT)
    game.archetype("hero", children=[thing("hat", "moth", 0, -0.5)])
    game.archetype(
        "rat", "moth", light={}, children=[thing("tail", "moth", 0.25, 0, children=[thing("tip", "moth", 0, 1)])]
    )
    for scene in ("hall", "vault"):
        game.add(scene, thing("rat", "rat", 5.5, 5.5))
    build = game.build()
    run_state_machine_as_test(lambda: Play(build), settings=settings(max_examples=60, stateful_step_count=40))
