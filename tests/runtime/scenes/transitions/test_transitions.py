from collections import Counter
from dataclasses import replace

import pytest

from doorsmith import Run, Tile, start_run
from doorsmith.banks.export import write_export
from doorsmith.core.random_source import RandomSource, stable_hash
from doorsmith.testing.bot import settle
from support.games import thing, walk
from support.scripts import CUT, actor, frames_of_transition, running, script, taken

RECORDERS = """
def recording(kind):
    def hook(name):
        def record(self, *given):
            who = self.entity.id if isinstance(self, Behaviour) else kind.__name__
            note(self, " ".join([who, name, *(each.id for each in given if isinstance(each, Scene))]))
        return record
    for name in dir(kind):
        if name == "start" or (name.startswith("on_") and name != "on_draw_hud"): setattr(kind, name, hook(name))
    return kind
@recording
class W1(WorldSystem): pass
@recording
class W2(WorldSystem): pass
@recording
class Every(SceneSystem): pass
@recording
class Own(SceneSystem): pass
@recording
class Part(Behaviour): pass
class Ear(WorldSystem):
    def on_world_load(self):
        self.listen("*", lambda event: note(self, " ".join(map(str, [event.name, *event.data.values()]))))
"""
HALL, VAULT = "W1 W2 Every Own", "W1 W2 Every"


def passes(names, *hooks):
    return [f"{name} {hook}" for hook in hooks for name in names.split()]


def leaving_the_hall():
    return [
        *passes(HALL, "on_scene_exit hall"),
        *passes("a b", "on_disable"),
        *passes("a off b", "on_destroy"),
        *passes(HALL, "on_scene_destroy hall"),
    ]


def entering_the_hall(player=""):
    return [
        *passes(HALL, "on_scene_load hall"),
        *passes(f"{player} a off b", "start"),
        *passes(f"{player} a b", "on_enable"),
        *passes(HALL, "on_scene_enter hall", "on_staged"),
    ]


@pytest.fixture(params=[{}, CUT], ids=["fade", "cut"])
def recorded(game, play, request):
    script(game, RECORDERS, "Every", "W1", "W2", "Ear")
    game.set(transition=request.param)
    game.archetype("hero", scripts=running("Part"))
    game.set("hall", systems=["scripts/main.py:Own"])
    game.add("hall", actor("a", "Part"), actor("off", "Part") | {"active": False}, actor("b", "Part"))
    game.add("vault", actor("c", "Part"))
    return play()


def test_every_hook_of_a_whole_run_comes_in_order(recorded, notes):
    assert taken(notes) == [
        *passes("W1 W2", "on_world_load", "on_world_ready"),
        *entering_the_hall("@player"),
        "game.start",
        "scene.entered hall True",
    ]
    recorded.tour("use east")
    assert taken(notes) == [
        *leaving_the_hall(),
        *passes(VAULT, "on_scene_load vault"),
        *passes("c", "start", "on_enable"),
        *passes(VAULT, "on_scene_enter vault", "on_staged"),
        "scene.left hall",
        "scene.entered vault True",
    ]
    recorded.close()
    assert notes == [
        *passes(VAULT, "on_scene_exit vault"),
        *passes("c", "on_disable", "on_destroy"),
        *passes(VAULT, "on_scene_destroy vault"),
        *passes("@player", "on_disable", "on_destroy"),
        *passes("W1 W2", "on_world_destroy"),
    ]


def test_a_restart_runs_every_step_and_is_not_first(recorded, notes):
    notes.clear()
    recorded.game.request_scene("hall")
    recorded.wait()
    assert notes == [*leaving_the_hall(), *entering_the_hall(), "scene.left hall", "scene.entered hall False"]


def test_a_load_runs_the_hooks_and_emits_no_scene_event(recorded, notes):
    notes.clear()
    recorded.tour("save a", "load a")
    assert notes == [*leaving_the_hall(), *passes("@player", "on_disable", "on_destroy"), *entering_the_hall("@player")]


def test_closing_at_any_frame_of_a_transition_pairs_every_hook(game, play, notes):
    script(game, RECORDERS + "class Slow(WorldSystem):\n async def on_scene_load(self, s): await asyncio.sleep(0)")
    game.set(systems=[f"scripts/main.py:{name}" for name in ("W1", "Slow", "Every")])
    game.add("vault", *(actor(f"m{n}", "Part") for n in range(260)))
    for frames in range(10):
        notes.clear()
        run = play()
        run.game.request_scene("vault")
        for _ in range(frames):
            run.run.frame(0.3)
        run.close()
        counts = Counter(note.split()[1] for note in notes)
        pairs = ["start on_destroy", "on_enable on_disable", "on_scene_enter on_scene_exit"]
        for begin, end in map(str.split, [*pairs, "on_scene_load on_scene_destroy"]):
            assert counts[begin] == counts[end], (frames, begin)
        assert (len(run.game.world), run.game.world.slots.taken <= 262, len(run.run.context.assets)) == (0, True, 0)


def test_what_each_hook_can_see(game, play, notes):
    script(
        game,
        """
        class Eye(WorldSystem):
            def look(self, *_):
                note(self, self.game.current_scene(), [e.id for e in self.game.world][1:], self.game.player.position.x)
            on_scene_load = on_scene_enter = on_staged = on_scene_exit = on_scene_destroy = look
        """,
        "Eye",
    )
    run = play()
    notes.clear()
    run.game.request_scene("vault", "west")
    run.wait()
    old, none, new = ("hall", ["east"], 3.5), ("hall", [], 3.5), ("vault", ["west", "gem"])
    assert notes == [old, none, none, (*new, 3.5), (*new, 2.375)]


def test_the_picture_fades_out_shows_the_overlay_and_fades_in_with_no_tick(game, play):
    game.set(transition={"overlay_ms": 0})
    run = play().run
    run.game.request_scene("vault", fade_out_ms=400, fade_in_ms=200, text="Down we go")
    seen = [(c.darkness, c.overlay, run.game.current_scene()) for c in frames_of_transition(run, 0.1)]
    out = [(share, False, "hall") for share in (0, 0.25, 0.5, 0.75)]
    assert seen == [*out, (1, True, "hall"), (1, False, "vault"), (0.5, False, "vault"), (0, False, "vault")]
    assert (run.game.tick, run.director.transition.look.text) == (0, "Down we go")
    run.game.request_scene("hall")
    run.frame(0)
    assert run.director.transition.look.text == "Loading"


def test_a_cut_takes_one_frame_and_shows_no_overlay(play):
    run = play().run
    run.game.request_scene("vault", **CUT)
    assert [(c.darkness, c.overlay) for c in frames_of_transition(run)] == [(0, False)]
    assert (run.game.current_scene(), run.game.scene_loading()) == ("vault", False)


@pytest.mark.parametrize("scene", ["vault", "Vault", 1])
def test_the_last_request_wins_by_id_name_or_index_and_unknown_ones_are_refused(play, scene):
    run = play()
    assert [run.game.request_scene(each) for each in ("hall", scene, "attic", 2, -1)] == [True, True] + [False] * 3
    assert run.game.scene_loading()
    run.wait(ticks=1)
    assert [event["scene"] for event in run.events("scene.entered")] == ["hall", "vault"]


def test_the_tick_that_asked_ends_and_a_hooks_request_waits_for_the_fade_in(game, play, notes):
    script(
        game,
        """
        class Ask(WorldSystem):
            def fixed_update(self, dt): self.game.request_scene("vault")
            def on_scene_exit(self, scene):
                if scene.id == "hall": self.game.request_scene("hall")
        class Late(Behaviour):
            def fixed_update(self, dt): note(self, self.game.tick)
        """,
        "Ask",
    )
    game.add("hall", actor("late", "Late"))
    run = play().run
    seen = [(run.game.current_scene(), transition.darkness) for transition in frames_of_transition(run, 0.1)]
    assert (notes, ("vault", 0) in seen, seen[-1]) == ([1], True, ("hall", 0))


def test_an_async_load_is_waited_for_behind_a_moving_overlay(game, play):
    script(
        game,
        """
        class Slow(SceneSystem):
            async def on_scene_load(self, scene):
                for step in range(10):
                    self.game.report_progress(step / 10)
                    await asyncio.sleep(0)
        """,
    )
    game.set("vault", systems=["scripts/main.py:Slow"])
    run = play().run
    run.game.request_scene("vault", **CUT)
    shares = [transition.progress for transition in frames_of_transition(run) if transition.overlay]
    assert (len(set(shares)), shares, run.game.current_scene()) == (10, sorted(shares), "vault")


def test_a_large_scene_loads_over_many_frames_with_rising_progress(game, play):
    game.add("vault", *(thing(f"m{n}", "moth", 5, 5) for n in range(2000)))
    run = play().run
    run.game.request_scene("vault")
    seen = [(c.progress, len(run.game.world)) for c in frames_of_transition(run, 0.3) if c.overlay]
    assert (seen, len(set(seen)) >= 8) == (sorted(seen), True)


def test_a_large_scene_is_also_begun_and_left_behind_a_moving_overlay_and_can_be_stopped_meanwhile(game):
    game.add("hall", *(thing(f"m{n}", "moth", 5, 5) for n in range(2000)))
    with start_run(game.path) as run:
        assert sum(transition.overlay for transition in frames_of_transition(run, 0.3)) >= 8
        moth = run.game.scene.find("m0").handle
        run.game.request_scene("vault")
        for _ in range(12):
            run.frame(0.3)
        assert (run.director.transition.overlay, moth.get().id) == (True, "m0")
    assert moth.get() is None


FRAGILE = """
class Fragile(SceneSystem):
    def on_scene_load(self, scene):
        self.game.give("dust")
        if not self.resources["mended"]: raise OSError("the bridge is out")
class Toll(WorldSystem):
    paid: int = 0
    def on_scene_exit(self, scene): self.paid += 1
"""


@pytest.fixture(params=["script", "bank"])
def failed(game, play, tmp_path, request):
    """A run that could not load the vault, its hash from before, and a way to mend the cause."""
    script(game, FRAGILE, "Toll")
    game.set("vault", systems=["scripts/main.py:Fragile"])
    resources = {"mended": request.param == "bank"}
    bank = tmp_path / "out" / write_export(game.build(), tmp_path / "out").banks[1].file
    sound = bank.read_bytes()
    bank.write_bytes(sound[:-9] if request.param == "bank" else sound)
    run = play(tmp_path / "out", resources={"Fragile": resources})
    run.game.spawn("crate", (5.5, 5.5))
    run.hold("down", ticks=9)
    before = run.run.state_hash()
    run.game.request_scene("vault")
    while not run.run.failure:
        run.run.frame(0.1)
    assert ("damaged" if request.param == "bank" else "the bridge is out") in run.run.failure
    assert run.run.director.transition.overlay
    return run, before, lambda: (resources.update(mended=True), bank.write_bytes(sound))


def answer(run, choice):
    choice()
    run.run.frame(0)
    run.wait()


def test_retry_loads_again(failed):
    run, _, mend = failed
    mend()
    answer(run, run.run.retry)
    assert (run.run.failure, run.game.current_scene(), len(run.events("scene.left"))) == (None, "vault", 1)
    with pytest.raises(RuntimeError, match="no load has failed"):
        run.run.retry()


def test_go_back_restores_the_state_from_before_the_exit(failed):
    run, before, _ = failed
    answer(run, run.run.go_back)
    assert (run.run.state_hash(), run.events("scene.left")) == (before, [])


def test_a_first_scene_that_fails_offers_no_way_back(game):
    game.set("hall", systems=["scripts/none.py:Gone"])
    with Run(game.build()) as run:
        run.frame(0)
        assert "no script" in run.failure
        with pytest.raises(RuntimeError, match="no scene to go back"):
            run.go_back()


def test_an_asset_of_both_scenes_is_read_once_and_the_others_are_let_go(game):
    for scene in ("hall", "vault"):
        for name in ("both", scene):
            game.image(f"assets/{name}.png", (4, 4))
            game.add(scene, thing(name, "moth", 5, 5, sprite={"image": f"assets/{name}.png"}))
    build, reads = game.build(), []
    with Run(replace(build, read_asset=lambda path: reads.append(path) or build.read_asset(path))) as run:
        settle(run)
        run.game.request_scene("vault")
        settle(run)
        assert (reads, len(run.context.assets)) == (["assets/both.png", "assets/hall.png", "assets/vault.png"], 2)


def test_a_scenes_seed_depends_on_no_other_scene_and_no_profile(game, play):
    whole = play()
    assert whole.game.scene.random.state == RandomSource(3).state
    whole.tour("use east")
    game.scene("attic")
    game.set(scenes=["scenes/hall.json", "scenes/attic.json", "scenes/vault.json"])
    alone, expected = play(scene="vault"), RandomSource(stable_hash(3, "scene/vault")).state
    assert [run.game.scene.random.state for run in (whole, alone)] == [expected] * 2
    game.set("vault", seed=9)
    assert play(scene="vault").game.scene.random.state == RandomSource(9).state


@pytest.mark.parametrize("how", ["keep", "reset", "restart"])
def test_a_scene_is_found_as_it_was_left_only_if_it_is_kept(game, play, how):
    game.set("hall", revisit="reset" if how == "reset" else "keep")
    game.add("hall", thing("moved", "moth", 2.5, 1.5), thing("killed", "moth", 3.5, 1.5))
    run = play()
    world, handle = run.game.world, run.game.world.find("moved").handle
    handle.get().position, run.game.variables["score"] = (4.5, 1.5), 4
    world.find("killed").destroy()
    run.game.spawn("crate", (2.5, 6.5))
    run.game.scene.set_wall(1, 1, True)
    for scene in ["hall"] if how == "restart" else ["vault", "hall"]:
        run.game.request_scene(scene)
        run.wait()
    changes = [world.find("moved").position.x == 4.5, not world.find("killed"), bool(world.instances("crate"))]
    assert [*changes, run.game.scene.blocked(1.5, 1.5)] == [how == "keep"] * 4
    assert (handle.get(), dict(run.game.variables)) == (None, {"score": 4})


def test_going_back_leaves_a_player_in_the_wall_where_it_was(game, play):
    game.set("vault", systems=["scripts/none.py:Gone"])
    run = play()
    run.game.player.position = (0.5, 0.5)
    run.game.request_scene("vault")
    list(frames_of_transition(run.run))
    answer(run, run.run.go_back)
    assert (run.game.current_scene(), run.game.player.position) == ("hall", (0.5, 0.5))


def test_changed_tiles_are_kept_and_never_reach_another_run(game):
    game.image("assets/town.png", (32, 32))
    game.write("tilesets/town.json", {"id": "town", "image": "assets/town.png", "tile_size": [16, 16]})
    game.set("hall", layers=[{"id": "floor"}])
    build = game.build()
    with Run(build) as one, Run(build) as other:
        settle(one)
        one.game.scene.set_tile("floor", 2, 2, Tile("town", 1, 1))
        walk(one, "use east; save a; load a; use west")
        settle(other)
        assert [run.game.scene.tile("floor", 2, 2) for run in (one, other)] == [Tile("town", 1, 1), None]


def test_a_script_flips_a_tile_by_name_and_not_by_a_stray_number(game, play):
    game.image("assets/town.png", (32, 32))
    game.write("tilesets/town.json", {"id": "town", "image": "assets/town.png", "tile_size": [16, 16]})
    game.set("hall", layers=[{"id": "floor"}])
    scene, tile = play().game.scene, Tile("town", 1, 0).flipped(x=True, diagonal=True)
    scene.set_tile("floor", 2, 2, tile)
    assert scene.tile("floor", 2, 2) == tile == ("town", 1, 0, 1 << 31 | 1 << 29)
    with pytest.raises(ValueError, match="flipped"):
        scene.set_tile("floor", 2, 2, Tile("town", 1, 0, 1))
