import pytest

from doorsmith import Particles
from support.games import thing
from support.scripts import actor, running, script, taken


def test_the_player_carries_its_children_with_their_handles_and_behaviours(game, play):
    script(game, "class Pet(Behaviour):\n def start(self): self.born = self.game.current_scene()")
    game.archetype("hero", body={"size": [0.75, 0.75]}, children=[thing("hat", "moth", 0, -0.5)])
    game.add("hall", actor("pet", "Pet", 3.5, 2.5))
    run = play()
    player, pet = run.game.player, run.game.world.find("pet")
    behaviour = pet.components[-1]
    pet.set_parent(player)
    run.tour("use east")
    assert (run.game.player, pet.handle.get(), pet.components[-1], behaviour.born) == (player, pet, behaviour, "hall")
    assert [child.position - player.position for child in player.children] == [
        pytest.approx((0, -0.5)),
        pytest.approx((0, -1)),
    ]
    pet.set_parent(None)
    run.tour("use west")
    assert (pet.alive, [entity.id for entity in run.game.world]) == (False, ["@player", "@player/hat", "east"])
    run.tour("use east")
    assert len(run.game.world.instances("moth")) == 3  # the hat, the gem, and the pet where it was put down


def test_the_player_outlives_what_it_rides(game, play):
    game.add("hall", thing("boat", "moth", 3.5, 3.5))
    run = play()
    run.game.player.set_parent(boat := run.game.world.find("boat"))
    boat.destroy()
    run.wait()
    assert (boat.alive, run.game.player.parent) == (False, None)
    with pytest.raises(ValueError, match="player cannot be destroyed"):
        run.game.player.destroy()


def test_an_inactive_subtree_is_not_updated_moved_or_collided_with(game, play, notes):
    script(
        game,
        """
        class Part(Behaviour):
            def on_enable(self): note(self, "on")
            def on_disable(self): note(self, "off")
            def fixed_update(self, dt): note(self, "tick")
        """,
    )
    game.add("hall", thing("top", "moth", 4.5, 3.5, children=[thing("wall", "crate", 1, 0, scripts=running("Part"))]))
    run = play()
    top = run.game.world.find("top")
    top.velocity = (0, 1)
    top.set_active(False)
    top.set_active(False)
    run.hold("right", 0.8)
    assert (taken(notes), top.position, run.game.player.position.x) == (["on", "off"], (4.5, 3.5), pytest.approx(7.5))
    top.set_active(True)
    run.wait(ticks=1)
    assert (notes, top.children[0].position) == (["on", "tick"], pytest.approx((5.5, 3.5 + 1 / 60)))


def test_destroying_removes_the_subtrees_particles(game, play):
    game.add("hall", thing("fire", "moth", 5, 5, children=[thing("smoke", "moth", 0, 0, particles={"rate": 60})]))
    run = play()
    run.wait(0.2)
    run.game.burst("start", Particles(), 3)
    assert len(run.run.particles.rows) > 3
    run.game.world.find("fire").destroy()
    run.wait(ticks=1)
    assert len(run.run.particles.rows) == 3


def test_a_spawned_entitys_slot_is_freed_and_an_authored_ones_stays_reserved(play):
    run = play()
    door, spawned = run.game.world.find("east"), run.game.spawn("moth", "start")
    run.wait()
    run.game.world.destroy(spawned.get(), door)
    slots = [run.game.spawn("moth", "start").slot for _ in range(3)]
    assert (slots[0], door.handle.slot in slots) == (spawned.slot, False)
    run.game.request_scene("hall")
    run.wait()
    assert run.game.world.slots.taken == 2


@pytest.mark.parametrize(("budget", "refused"), [("desktop", 0), ("psx", 8)])
def test_only_a_fixed_pool_refuses_spawns_and_counts_them(game, play, budget, refused):
    game.set(budget=budget)
    run = play()
    run.game.world.find("east").destroy()  # its slot stays reserved
    handles = [run.game.spawn("moth", "start") for _ in range(40)]
    run.wait()
    assert [handle.get() is not None for handle in handles] == [True] * (40 - refused) + [False] * refused
    handles[0].get().destroy()
    again = run.game.spawn("moth", "start")
    run.wait()
    assert (run.run.refused_spawns, again.get() is not None) == (refused, True)


def test_a_spawn_avoids_an_id_that_the_designer_took(game, play):
    game.add("hall", thing("moth#1", "crate", 5.5, 5.5))
    run = play()
    handle = run.game.spawn("moth", "start")
    run.wait()
    assert handle.get().id == "moth#2"


def test_two_runs_share_nothing(game, play):
    one, other = play(), play()
    before = other.run.state_hash()
    one.tour("use east", "use gem")
    assert other.game.world.get(one.game.player.handle) is None
    one.close()
    assert (other.run.state_hash(), one.game.player.handle.get()) == (before, None)


def test_a_timers_handle_is_the_entity_itself_and_never_a_namesake(game, play, notes):
    script(
        game,
        "class Ear(WorldSystem):\n def on_world_load(self): self.listen('bell', self.game.options['notes'].append)",
        "Ear",
    )
    game.add("hall", thing("gem", "moth", 5.5, 5.5))
    run = play()
    run.game.emit_later(0.1, "bell", who=run.game.spawn("crate", (7.5, 5.5)))
    run.game.emit_later(0.2, "bell", who=run.game.world.find("gem").handle)
    run.tour("save a", "load a", "wait 6")
    assert notes[0]["who"].get().archetype == "crate"
    run.game.request_scene("vault")
    run.wait(0.1)
    assert notes[1]["who"].get() is None
