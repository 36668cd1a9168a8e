"""Saves name some of the runtime's classes, attributes and methods. Renaming one would break players' saves."""

from doorsmith.save import MemoryStorage, SaveService
from support.scripts import actor, script

HOLDS_EVERYTHING = """
from doorsmith.helpers import *
from doorsmith.testing import ManualScheduler

class A(Behaviour):
    def start(self):
        game, scene = self.game, self.game.scene
        machine, queue, clock = StateMachine(scene.scheduler), EventQueue(), ManualScheduler()
        machine.add("idle")
        machine.transition_after(9, "idle")
        queue.push("bell")
        self.helpers = [machine, queue, clock.call_later(9, self.ring), clock, Tween(0, 1, 9), Sequence([])]
        self.helpers += [Focus([]), Pipeline(), RandomSource(1)]
        self.others = [game.play_sound("none", owner=self.entity.children[0]), game.save("b"), game.input]
        self.others += [self.entity.events, self.entity.props]
        self.query = scene.query(Body, Sprite, Door, Pickup, Light, Particles, Sound)
        for method in (self.entity.destroy, game.uncover, scene.find, game.world.flush):
            scene.scheduler.call_later(9, method)
    def ring(self): pass
"""
OBJECTS = {
    "StateMachine": "_changing _scheduler _state _states _timer _wanted",
    "StateHooks": "enter exit update",
    "EventQueue": "_capacity _events dropped",
    "QueuedEvent": "kind source value",
    "ManualScheduler": "_firing _guard _now _scheduled _waiting",
    "ScheduledCall": "_peers callback chain key",
    "Tween": "_cancelled _ease _end _on_complete _progress _start",
    "Gauge": "_elapsed _length",
    "Sequence": "_cancelled _done _in_hand _on_complete _steps",
    "Focus": "_items _place",
    "Pipeline": "_stages",
    "RandomSource": "_guard _state",
    **dict.fromkeys(["Voice", "_Outcome", "Controls", "EventScope", "GuardedDict", "list", "dict", "deque"], ""),
}
CALLS = ["StateMachine._change", "Entity.destroy", "Game.uncover", "Scene.find", "World.flush"]
COMPONENTS = ["Body", "Sprite", "Door", "Pickup", "Light", "Particles", "Sound"]


def test_a_save_holds_the_names_that_version_2_was_released_with(game, play):
    script(game, HOLDS_EVERYTHING)
    holder = actor("a", "A")
    holder["components"]["children"] = [{"id": "muted", "pos": [0, 0], "active": False}]
    game.add("hall", holder)
    with play(saves=(storage := MemoryStorage())) as run:
        run.tour("save a")
    saves = SaveService(storage)
    memory = saves.load("a").result()["state"]["script_memory"]
    saves.close()

    assert {each["type"]: " ".join(sorted(each.get("attributes", ()))) for each in memory["objects"]} == OBJECTS
    (saved,) = memory["scripts"]
    assert [each["label"].split()[-1] for each in saved["registrations"]] == CALLS
    assert [kind["$known"][1] for kind in saved["members"]["query"]["$query"][0]] == COMPONENTS
