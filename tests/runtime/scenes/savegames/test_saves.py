import threading
from collections import Counter

import pytest

from doorsmith import ScriptError, Tile, Vec
from doorsmith.save import MemoryStorage, SaveError
from doorsmith.testing import TourError
from support.games import room, thing
from support.scripts import CUT, actor, script


@pytest.fixture
def saves():
    return MemoryStorage()


def test_a_save_is_written_in_the_background_and_across_a_transition(play):
    class Slow(MemoryStorage):
        def write(self, name, data):
            assert gate.wait(20)
            super().write(name, data)

    gate, run = threading.Event(), play(saves=Slow())
    before, outcome = run.run.state_hash(), run.game.save("a")
    run.run.frame(0)
    run.game.request_scene("vault")
    for _ in range(20):
        run.run.frame(0.1)
    assert (run.game.current_scene(), run.game.tick > 0, outcome.done()) == ("vault", True, False)
    gate.set()
    run.tour("load a")
    assert (outcome.result(), run.run.state_hash(), run.game.slots()) == (None, before, ["a"])


@pytest.mark.parametrize("frames", range(7))
def test_a_save_at_any_frame_of_a_transition_keeps_the_move(play, frames):
    run = play()
    run.game.request_scene("vault")
    for _ in range(frames):
        run.run.frame(0.2)
    run.game.save("a")
    run.tour("load a")
    assert run.game.current_scene() == "vault"


@pytest.mark.parametrize("transition", [{}, CUT])
def test_a_save_from_a_hook_comes_before_the_next_tick(game, play, transition):
    script(
        game,
        """
        class Auto(WorldSystem):
            def fixed_update(self, dt):
                if self.game.tick == 1: self.game.request_scene("vault")
            def on_scene_exit(self, scene):
                if scene.id == "hall": self.game.save("auto")
        """,
        "Auto",
    )
    game.set(transition=transition)
    run = play()
    run.run.frame(5 / 60)
    run.tour("load auto")
    assert (run.game.tick, run.game.current_scene()) == (1, "vault")


def test_the_last_exit_can_save_and_a_later_save_fails_aloud(game, play, notes, tmp_path):
    script(
        game,
        """
        class Auto(WorldSystem):
            def on_scene_exit(self, scene): self.game.save("quit")
            def on_world_destroy(self): note(self, self.game.save("late"))
        """,
        "Auto",
    )
    first = play(saves=tmp_path / "saves")
    first.tour("use east", "use gem")
    first.close()
    assert isinstance(notes[0].exception(), SaveError)
    play(saves=tmp_path / "saves").tour("load quit", "expect scene() == 'vault' and has('gem') and not alive('gem')")


@pytest.mark.parametrize(
    ("line", "message"),
    [("result()", "cannot be waited for"), ("add_done_callback(lambda _: 1 / 0)", "ZeroDivisionError")],
)
def test_misusing_a_saves_future_is_a_fault_and_not_a_hang(game, play, line, message):
    script(game, f"class A(WorldSystem):\n def fixed_update(self, dt): self.game.save('a').{line}", "A")
    with pytest.raises(ScriptError, match=message):
        play().wait(ticks=1)


def test_every_handle_is_dead_after_a_load(play):
    run = play()
    handles = [entity.handle for entity in run.game.world]
    run.tour("save a", "load a")
    assert ([handle.get() for handle in handles], len(run.game.world)) == ([None, None], 2)


def test_a_failed_load_is_explained_and_play_goes_on(play):
    run = play()
    with pytest.raises(TourError, match=r"line 2.*'nothing'"):
        run.tour("wait 1", "load nothing")
    run.wait(ticks=1)
    assert run.game.tick == 2


def test_a_save_outlives_edits_to_the_level(game, play, saves):
    names = ("moved", "idle", "killed", "cut")
    game.add("hall", *(thing(name, "moth", 5.5, 5.5) for name in names))
    run = play(saves=saves)
    for name in ("moved", "cut"):
        run.game.world.find(name).position = (2.5, 6.5)
    run.game.world.find("killed").destroy()
    run.game.spawn("crate", (8.5, 6.5))
    run.tour("save a")
    edited = [thing(name, "moth", 6.5, 1.5) for name in ("new", "idle", "moved")]
    walls = room(11, 8)
    walls[3] = "#..#......#"
    game.scene("hall", [*edited, thing("killed", "moth", 1, 1, children=[thing("wing", "moth", 0, 0)])], walls=walls)
    (game.path / "archetypes/crate.json").unlink()
    run = play(saves=saves)
    run.tour("load a")
    found = {entity.id: entity.position for entity in run.game.world}
    assert not run.game.scene.blocked(*found.pop("@player"))
    assert found == {"new": (6.5, 1.5), "idle": (6.5, 1.5), "moved": (2.5, 6.5)}


def test_a_save_in_a_deleted_scene_resumes_at_the_start(game, play, saves):
    play(saves=saves).tour("use east", "use gem", "save a")
    (game.path / "scenes/vault.json").unlink()
    game.set(scenes=["scenes/hall.json"])
    run = play(saves=saves)
    run.tour("load a", "expect scene() == 'hall' and has('gem')")
    assert run.game.player.position == (3.5, 3.5)


def test_a_scene_that_now_resets_forgets_what_an_old_save_kept(game, play, saves):
    play(saves=saves).tour("use east", "use gem", "use west", "save a")
    game.set("vault", revisit="reset")
    play(saves=saves).tour("load a", "use east", "expect alive('gem')")


def test_what_hooks_do_during_a_load_is_taken_back(game, play):
    script(
        game,
        """
        class Busy(Behaviour):
            wakes: int = 0
            def start(self):
                self.game.give("dust")
                self.game.spawn("crate", (self.game.random.uniform(5, 8), 6))
                self.entity.set_active(False)
            def on_enable(self):
                self.wakes += 1
                self.game.player.props["wakes"] = self.wakes
        """,
    )
    game.add("hall", actor("a", "Busy"))
    run = play()
    run.game.world.find("a").set_active(True)
    before = run.run.state_hash()
    run.tour("save a", "load a")
    assert run.run.state_hash() == before


def test_listeners_hear_in_the_same_order_after_a_load(game, play, notes):
    script(
        game,
        """
        class Ear(Behaviour):
            def start(self): self.listen("bell", lambda event: note(self, self.entity.id))
        class Room(SceneSystem):
            def on_scene_enter(self, scene): self.listen("bell", lambda event: note(self, "system"))
        """,
        "Room",
    )
    game.archetype("ear", scripts=[{"class": "scripts/main.py:Ear"}])
    run = play()
    run.game.spawn("ear", "start")
    for steps in (["save a"], ["load a"]):
        run.tour(*steps)
        run.game.emit("bell")
    assert notes == ["system", "ear#1"] * 2


def test_a_value_comes_back_from_a_load_as_the_same_type_or_is_refused(play):
    run = play()
    value = [Vec(1.0, 2.0), Tile("town", 1, 2), (1, [2]), {3}, {"$vec": 1}, {4: None}, float("inf")]
    run.game.variables["kept"] = value
    run.tour("save a", "load a")
    assert repr(run.game.variables["kept"]) == repr(value)
    run.game.variables["kept"] = Counter()
    with pytest.raises(ScriptError, match="'kept' cannot be saved: it holds a Counter"):
        run.tour("save a")
