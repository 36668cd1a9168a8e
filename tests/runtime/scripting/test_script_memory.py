"""What scripts remember outside their annotated fields lasts through a save and a load."""

import pytest

from doorsmith.save import MemoryStorage
from support.games import thing
from support.scripts import CUT, actor, running, script, taken

IMPORTS = "import collections, enum, functools, typing, numpy; from doorsmith.helpers import *\n"
SCRIPTS = {
    "plain values": """
        class A(Behaviour):
            count = 0
            seen = []
            def start(self): self._best, self.pair = float("inf"), (0, {1})
            def fixed_update(self, dt):
                self.count += 1
                self.seen.append(self.count % 3)
                self.pair[1].add(self.count % 50)
                if self.count == 5: self.late, self.alias = Vec(1.0, 2.0), self.seen
                note(self, self.count, sum(getattr(self, "alias", ())), self._best)
                note(self, len(self.pair[1]), hasattr(self, "late"))
        """,
    "objects of its own": """
        class Mood(enum.Enum): CALM, ANGRY = 1, 2
        class Spot(typing.NamedTuple): x: int
        @dataclass
        class Stats: hits: collections.Counter
        class A(Behaviour):
            def start(self): self.mood, self.stats, self.grid = Mood.CALM, None, numpy.zeros((2, 2))
            def fixed_update(self, dt):
                if self.game.tick == 3:
                    self.mood, self.stats, self.spot = Mood.ANGRY, Stats(collections.Counter()), Spot(4)
                    self.trail, self.moths = collections.deque(maxlen=3), self.game.scene.query(Body, archetype="moth")
                    self.target, self.lists = self.game.player, collections.defaultdict(list)
                    self.voice = self.game.play_sound("none.wav", owner=self.entity.children[0])
                if self.stats:
                    self.stats.hits[self.game.tick % 2] += 1
                    self.trail.append(self.game.tick)
                    self.lists[self.game.tick % 40].append(1)
                    self.grid[1, 0] += 0.5
                    self.voice.stop()
                    note(self, self.mood.name, self.stats.hits[0], list(self.trail), len(self.moths), self.spot.x)
                    note(self, self.target.id, sum(map(len, self.lists.values())), self.grid.tolist())
        """,
    "scheduled calls": """
        class A(Behaviour):
            def start(self):
                self.game.scene.scheduler.call_later(0.1, self.beat)
                self.game.scene.scheduler.call_later(0.05, lambda: note(self, "once"))
                self.game.scene.scheduler.call_later(0.7, lambda: note(self, "late", self.game.tick))
                for n in (0.2, 0.9): self.game.scene.scheduler.call_later(n, lambda n=n: note(self, n))
            def beat(self):
                note(self, "beat", self.game.tick)
                if hasattr(self, "alarm"): self.alarm.cancel()
                self.game.scene.scheduler.call_later(0.3, self.beat)
                self.game.scene.scheduler.call_later(0.3, functools.partial(self.say, "tie", by=self.handle))
                self.alarm = self.game.scene.scheduler.call_later(0.4, functools.partial(self.say, "no", self.handle))
            def say(self, word, by): note(self, word, by.get().id)
        """,
    "a state machine": """
        class A(Behaviour):
            def start(self):
                self.machine = machine = StateMachine(self.game.scene.scheduler)
                machine.add("rest", enter=lambda: machine.transition_after(0.1, "run"), exit=self.wake)
                machine.add("run", enter=lambda: machine.transition_after(0.4, "rest"), update=self.run)
                machine.transition("rest")
            def wake(self): note(self, "wake")
            def run(self, dt): note(self, "run", self.game.tick)
            def fixed_update(self, dt): self.machine.update(dt)
        """,
    "the other helpers": """
        class A(Behaviour):
            def start(self):
                self.gauge, self.queue, self.dice = Gauge(2), EventQueue(3), RandomSource(1)
                self.slide = Tween(0, 1, 0.1, on_complete=self.again)
            def again(self):
                self.slide = Tween(self.game.tick, 0, 0.4, "quad_in", on_complete=self.again)
                self.steps = Sequence([(0.1, self.step), (0.2, self.step)])
            def step(self): self.queue.push("step", self.game.tick)
            def fixed_update(self, dt):
                if hasattr(self, "steps"): self.steps.advance(dt)
                note(self, self.gauge.advance(dt), self.slide.advance(dt), len(self.queue), self.dice.random())
        """,
    "listeners and stages": """
        class A(Behaviour):
            def start(self):
                self.first = self.listen("bell", lambda event: note(self, "first"))
                self.game.damage.add(self.double)
            def double(self, hit): hit.value.amount *= 2
            def sharpen(self, hit): hit.value.amount += 1
            def hear(self, event): note(self, event.name)
            def fixed_update(self, dt):
                if self.game.tick == 5:
                    self.first.cancel()
                    self.second = self.listen("bell", self.hear)
                    self.game.player.events.on("hurt", self.hear)
                    self.game.damage.remove(self.double)
                    self.game.damage.add(self.sharpen)
                    self.game.damage.add(self.double)
                if self.game.tick == 40: self.second.cancel()
                self.game.emit("bell")
                self.game.hurt(self.game.player)
                note(self, self.game.health(self.game.player))
        """,
}


@pytest.fixture
def saves():
    return MemoryStorage()


@pytest.fixture
def write(game):
    game.set(transition=CUT)
    game.archetype("hero", body={"size": [0.75, 0.75]}, health={"most": 1000})
    off = thing("off", "crate", 0, 0) | {"active": False}
    game.add("hall", thing("a", "moth", 6.5, 1.5, scripts=running("A"), children=[off]))

    def write(text, *systems):
        script(game, text, *systems)
        game.write("scripts/main.py", IMPORTS + (game.path / "scripts/main.py").read_text("utf-8"))

    return write


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_loaded_game_goes_on_as_the_saved_one_did(write, play, notes, saves, capsys, name):
    write(SCRIPTS[name])
    first = play(saves=saves)
    first.tour("wait 15", "save a")
    notes.clear()
    first.wait(ticks=60)
    expected = taken(notes), first.run.state_hash()
    assert len(expected[0]) > 4
    for run in (first, play(saves=saves)):
        run.tour("load a", "save b", "load b")
        notes.clear()
        run.wait(ticks=60)
        assert (taken(notes), run.run.state_hash()) == expected
    assert capsys.readouterr().err == ""


def test_a_world_systems_members_and_listeners_go_back_with_a_load(write, play, notes):
    write(
        """
        class A(Behaviour): pass
        class W(WorldSystem):
            def on_world_load(self): self.rooms = []
            def on_scene_enter(self, scene):
                self.rooms.append(scene.id)
                self.listen("bell", lambda event: note(self, list(self.rooms), hasattr(self, "far")))
                if scene.id == "vault": self.far = True
        """,
        "W",
    )
    run = play()
    run.tour("save a", "use east", "load a", "load a")
    run.game.emit("bell")
    assert notes == [(["hall"], False)]


def test_what_a_script_adds_ends_with_it(write, play, notes):
    write(
        """
        class A(Behaviour):
            def start(self):
                self.game.damage.add(lambda hit: note(self, "stage"))
                self.game.player.events.on("hurt", lambda event: note(self, "listener"))
        """
    )
    run = play()
    for steps, expected in [(["save a", "load a", "use east", "use west"], ["stage", "listener"]), (["use east"], [])]:
        run.tour(*steps)
        run.game.hurt(run.game.player)
        assert taken(notes) == expected


def test_members_start_anew_on_a_return_and_are_not_hashed(write, play, notes):
    write(
        """
        class A(Behaviour):
            frames = 0
            def start(self): note(self, self.frames)
            def update(self, dt): self.frames += 1
        """
    )
    run = play()
    before = run.run.state_hash()
    run.run.frame(0)
    assert run.run.state_hash() == before
    run.tour("use east", "use west")
    assert notes == [0, 0]


def test_a_script_with_something_that_is_lost_starts_again_whole_and_says_so(game, write, play, notes, capsys):
    write(
        """
        class A(Behaviour):
            stunned = False
            def fixed_update(self, dt):
                if self.game.tick == 1:
                    self.stunned = True
                    self.game.scene.scheduler.call_later(1, lambda: setattr(self, "stunned", False))
                note(self, self.stunned)
        class B(Behaviour):
            count = 0
            def fixed_update(self, dt):
                self.count += 1
                note(self, self.count)
        """
    )
    game.add("hall", actor("b", "B"))
    play().tour("wait 5", "save a", "load a", "wait 1")
    assert notes[-2:] == [False, 6]
    assert "scripts/main.py:A keeps only its annotated fields" in capsys.readouterr().err


def test_an_edited_script_has_its_new_settings_and_the_players_progress(write, play, notes, saves):
    text = """
        class A(Behaviour):
            def start(self):
                self.speed, self.steps, self.charge = {0}, 0, Gauge({0})
                self.listen("bell", self.{1})
            def old(self, event): note(self, "old")
            def new(self, event): note(self, self.speed, self.steps, self.charge.value)
            def fixed_update(self, dt):
                self.steps += 1
                self.charge.advance(dt)
        """
    write(text.format(1, "old"))
    play(saves=saves).tour("wait 30", "save a")
    write(text.format(2, "new"))
    run = play(saves=saves)
    run.tour("load a")
    run.game.emit("bell")
    assert notes == [(2, 30, 0.25)]


def test_fields_follow_a_renamed_class(game, write, play, saves):
    text = (
        "class {}(Behaviour):\n n: int = 0\n def fixed_update(self, dt): self.n += 1; self.game.variables['n'] = self.n"
    )
    write(text.format("A"))
    play(saves=saves).tour("wait 9", "save a")
    write(text.format("B"))
    game.scene("hall", [actor("a", "B")])
    play(saves=saves).tour("load a", "wait 1", "expect var('n') == 10")
