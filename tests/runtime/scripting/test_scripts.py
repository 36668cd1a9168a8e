import sys

import pytest

from doorsmith import ScriptError, Vec
from support.games import thing
from support.scripts import actor, running, script, taken


def test_each_run_has_fresh_modules_whose_globals_last_for_it(game, play, notes):
    text = "count = 0\nclass A(Behaviour):\n def start(self):\n  global count\n  count += {}\n  note(self, count)"
    script(game, text.format(1))
    game.add("hall", actor("a", "A"))
    first = play()
    play()
    script(game, text.format(10))
    first.game.request_scene("hall")
    first.wait()
    play()
    assert notes == [1, 1, 2, 10]


@pytest.mark.parametrize(
    "line",
    [
        "from util import box",
        "from scripts.util import box",
        "from .util import box",
        "import util; box = util.box",
        "import scripts.util; box = scripts.util.box",
        "from . import util; box = util.box",
        "from kit.inner import box",
        "import kit.inner; box = kit.inner.box",
    ],
)
def test_scripts_import_each_other_and_get_one_module(game, play, notes, line):
    game.write("scripts/util.py", "import main\nbox = []")
    game.write("scripts/kit/inner.py", "from ..util import box")
    script(game, f"{line}\nimport util\nclass A(WorldSystem):\n def on_world_load(s): note(s, box is util.box)", "A")
    play()
    assert (notes, "util" in sys.modules) == ([True], False)


def test_all_are_bound_with_their_properties_before_the_first_start(game, play, notes):
    script(
        game,
        """
        class Rat(Behaviour):
            speed: float = 2.0
            home: Vec = Vec(0, 0)
            friend: Handle | None = None
            def start(self):
                other = self.friend.get()
                note(self, self.speed, self.home, other.id, other[Rat].speed)
        """,
    )
    game.add("hall", actor("a", "Rat", friend="b", home=[1, 2]), actor("b", "Rat", friend="a", speed=5))
    play()
    assert notes == [(2.0, Vec(1, 2), "b", 5.0), (5.0, Vec(0, 0), "a", 2.0)]
    assert (type(notes[0][1]), type(notes[1][0])) == (Vec, float)


@pytest.mark.parametrize("future", ["", "from __future__ import annotations\n"])
@pytest.mark.parametrize("how", ["keep", "reset", "load"])
def test_fields_and_components_follow_revisit_and_other_members_are_new(game, play, notes, how, future):
    script(
        game,
        """
        @dataclass
        class Health:
            points: int
            foe: Handle
        class Rat(Behaviour):
            trail: list[Vec] = []
            friend: Handle | None = None
            seen: dict = {}
            scratch = "new"
            def start(self):
                health = self.entity.get(Health)
                friend = self.friend and self.friend.get().id
                note(self, list(self.trail), friend, self.seen, self.scratch, health and health.foe.get().id)
            def on_use(self):
                self.trail.append(Vec(1, 2))
                self.friend, self.seen, self.scratch = self.game.scene.find("b").handle, {(1, 2): {3}}, "old"
                self.entity.add(Health(2, self.game.player.handle))
        """,
    )
    game.write("scripts/main.py", future + (game.path / "scripts/main.py").read_text())
    game.set("hall", revisit="keep" if how == "keep" else "reset")
    game.add("hall", actor("a", "Rat", 3.5, 5.5), actor("b", "Rat"))
    run = play()
    fresh = taken(notes)[0]
    run.tour("use a", *(["save a", "load a"] if how == "load" else ["use east", "use west"]))
    assert fresh == ([], None, {}, "new", None)
    assert notes == [fresh if how == "reset" else ([Vec(1, 2)], "b", {(1, 2): {3}}, "new", "@player"), fresh]


def test_a_world_system_lasts_and_a_scene_system_starts_clean_each_with_its_own_resources(game, play, notes):
    script(
        game,
        """
        class Counting:
            visits: int = 0
            def on_scene_enter(self, scene):
                self.visits += 1
                note(self, self.visits, dict(self.resources), getattr(self, "scene", None) is scene)
        class Whole(Counting, WorldSystem): pass
        class Local(Counting, SceneSystem): pass
        """,
        "Whole",
        "Local",
    )
    run = play(resources={"Whole": {"a": 1}, "scripts/main.py:Local": {"b": 2}})
    notes.clear()
    run.tour("use east")
    assert notes == [(2, {"a": 1}, False), (1, {"b": 2}, True)]


def test_what_is_made_through_a_scene_ends_with_it(play, notes):
    run = play()
    scene = run.game.scene
    query, subscription = scene.query(), scene.listen("bell", notes.append)
    scene.scheduler.call_later(0.1, lambda: notes.append("late"))
    run.game.request_scene("hall")
    run.wait(0.2)
    assert (notes, subscription.active) == ([], False)
    for use in (query.first, scene.query, lambda: scene.find("east")):
        with pytest.raises(RuntimeError, match="ended"):
            use()


def test_print_goes_to_the_log_and_not_to_standard_output(game, play, notes, capsys):
    script(game, "class A(WorldSystem):\n def fixed_update(self, dt): print('tick', self.game.tick, sep='=')", "A")
    run = play()
    run.run.context.notices.on("log", lambda event: notes.append(event["text"]))
    run.wait(ticks=1)
    assert (notes, capsys.readouterr().out) == (["tick=1"], "")


def test_a_route_goes_round_a_crate(game, play):
    game.add("hall", thing("crate", "crate", 5.5, 3.5))
    run = play()
    route = run.game.route(run.game.player, (7.5, 3.5))
    assert (any(abs(corner.y - 3.5) >= 0.875 for corner in route), (route[-1] - (7.5, 3.5)).length < 0.5) == (
        True,
        True,
    )
    assert run.game.route(run.game.player, (0.1, 0.1)) is None


@pytest.mark.parametrize(
    ("text", "props", "message"),
    [
        ("class A(Behaviour):\n speed: float = 1", {"sped": 1}, "no annotated field 'sped'.*speed"),
        ("class A(Behaviour):\n speed: float = 1", {"speed": "fast"}, "should be a number"),
        ("class A(Behaviour):\n async def start(self): pass", {}, "only on_scene_load may be async"),
        ("class A(SceneSystem): pass", {}, "must extend"),
        ("class B(Behaviour): pass", {}, "no class 'A'"),
        ("class A(Behaviour) pass", {}, "main.py.*line 3"),
        ("class A(Behaviour):\n def start(self): self.game.spawn('self', 'start')", {}, "kept causing more"),
    ],
)
def test_a_script_that_could_not_work_is_explained(game, play, text, props, message):
    script(game, text)
    game.archetype("self", scripts=running("A", **props))
    game.add("hall", thing("a", "self", 5, 5))
    with pytest.raises(ScriptError, match=message):
        play()


def test_a_field_that_cannot_be_saved_is_named(game, play):
    script(game, "class A(Behaviour):\n foes: list = []\n def start(self): self.foes.append(self.entity)")
    game.add("hall", actor("a", "A"))
    with pytest.raises(ScriptError, match=r"'foes' of A cannot be saved.*keep its handle"):
        play().tour("save a")


def test_lists_of_points_and_of_entities_arrive_as_vecs_and_handles(game, play, notes):
    script(
        game,
        """
        class Guard(Behaviour):
            path: list[Vec] = []
            wards: list[Handle] = []
            def start(self): note(self, self.path[0] + (1, 1), [each.get().id for each in self.wards])
        """,
    )
    game.add("hall", actor("guard", "Guard", path=[[2, 3]], wards=["east"]))
    play()
    assert notes == [((3, 4), ["east"])]


@pytest.mark.parametrize("call", ["remove(Guard)", "add(Guard())"])
def test_a_behaviour_cannot_be_added_or_removed(game, play, call):
    script(game, f"class Guard(Behaviour):\n    def start(self): self.entity.{call}")
    game.add("hall", actor("guard", "Guard"))
    with pytest.raises(ScriptError, match="Guard cannot be added or removed"):
        play()


@pytest.mark.parametrize(
    ("hook", "line", "says"),
    [
        ("update(self, dt)", "self.game.scene.scheduler.call_later(0, print)", "must not change the game's state"),
        ("start(self)", "self.game.scene.query(archetype='mth')", "did you mean 'moth'"),
        ("start(self)", "self.entity[Body].solid = False", r"entity\[Body\].changed\(solid="),
        ("start(self)", "self.entity.set(Body)", "an instance of a class"),
        ("start(self)", "self.handle.velocity = (1, 0)", "cannot assign to field 'velocity'"),
        ("__init__(self, speed)", "pass", "use annotated fields"),
    ],
)
def test_a_newcomers_mistake_is_explained(game, play, hook, line, says):
    script(game, f"class Slip(Behaviour):\n    def {hook}: {line}")
    game.add("hall", actor("it", "Slip"))
    with pytest.raises(ScriptError, match=says):
        play()


def test_a_spawn_has_its_velocity_and_props_before_it_starts(game, play, notes):
    script(
        game, "class Shot(Behaviour):\n    def start(self): note(self, self.entity.velocity, dict(self.entity.props))"
    )
    game.archetype("shot", props={"a": 1}, scripts=[{"class": "scripts/main.py:Shot"}])
    played = play()
    played.game.spawn("shot", "start", velocity=(1, 1) - -played.game.player.position / 3.5, props={"b": 2})
    played.wait()
    assert notes == [((2, 2), {"a": 1, "b": 2})]


def test_a_headless_run_does_not_swallow_prints_or_refusals(game, play, capsys):
    script(game, "class Loud(Behaviour):\n    def start(self): print('hello'); self.game.request_scene('attic')")
    game.add("hall", actor("it", "Loud"))
    play()
    assert capsys.readouterr().err.splitlines() == ["hello", "There is no scene 'attic'."]
