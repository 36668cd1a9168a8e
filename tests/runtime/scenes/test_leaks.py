import gc
import sys
import threading
import weakref

import pytest

from doorsmith.testing import HeadlessRun
from support.games import thing
from support.scripts import CUT, actor, script

GREEDY = """
class Part(Behaviour):
    def start(self):
        self.listen("bell", print)
        self.entity.events.on("bell", print)
        self.game.scene.scheduler.call_later(99, print)
class Room(SceneSystem):
    async def on_scene_load(self, scene): await asyncio.sleep(0)
    def on_scene_enter(self, scene):
        self.game.options["notes"][:] = [scene.query(Part), scene.listen("bell", print), self.listen("bell", print)]
        self.game.spawn("moth", "start")
    def on_scene_exit(self, scene): self.game.world.instances("moth")[-1].destroy()
"""


@pytest.fixture
def greedy(game):
    script(game, GREEDY, "Room")
    game.set(transition=CUT)
    for scene in ("hall", "vault"):
        game.image(f"assets/{scene}.png", (4, 4))
        game.add(
            scene, actor("a", "Part"), thing("b", "moth", 5, 5, sprite={"image": f"assets/{scene}.png"}, particles={})
        )
    return game


def census(run):
    context = run.context
    counts = [
        context.events,
        context.notices,
        context.world.events,
        context.world._queries,
        context.world.slots,
        context.assets,
    ]
    return [*map(len, counts), context.world.slots.taken, threading.active_count(), len(sys.modules)]


def blocks(run):
    run.log.clear()  # it is bounded, but not yet full
    gc.collect()
    return sys.getallocatedblocks()


@pytest.mark.parametrize("scenes", [("vault", "hall"), ("hall", "hall")], ids=["transitions", "restarts"])
@pytest.mark.slow
def test_a_thousand_changes_of_scene_leave_everything_flat(greedy, play, scenes):
    run = play()

    def travel(times):
        for scene in scenes * (times // 2):
            run.game.request_scene(scene)
            run.wait(ticks=1)
        return census(run.run), blocks(run.run)

    (counts, memory), (later_counts, later_memory) = travel(50), travel(1000)
    assert later_counts == counts
    assert later_memory - memory < 900  # fewer than one object a change


def test_a_closed_run_leaves_no_thread_or_module_and_is_collected(greedy):
    def one_round():
        with HeadlessRun(greedy.path, options={"notes": []}) as run:
            run.tour("use east", "save a", "load a")
        return weakref.ref(run.game.world)

    one_round()
    before = threading.active_count(), set(sys.modules)
    worlds = [one_round() for _ in range(5)]
    gc.collect()
    assert (threading.active_count(), set(sys.modules)) == before
    assert [world() for world in worlds] == [None] * 5
