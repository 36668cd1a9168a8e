"""A game that uses every kind of state, and plays itself. Run as a program, it prints its last hash."""

import sys

from doorsmith import Controls, start_run
from doorsmith.testing.bot import settle
from support.games import thing
from support.scripts import running, script

LAST_TICK = 400
SCRIPT = """
@dataclass
class Health:
    points: int = 2
class Wanderer(Behaviour):
    trail: list[Vec] = []
    foe: Handle | None = None
    def start(self):
        self.listen("bell", self.turn)
        self.others = self.game.world.query(Wanderer)
        if not self.entity.get(Health): self.entity.add(Health())
    def turn(self, event):
        dice = self.game.random
        self.entity.velocity = (dice.uniform(-9, 9), dice.uniform(-9, 9))
        self.trail = [*self.trail[-2:], self.entity.position]
        self.foe = dice.choice(list(self.others) or [self.entity]).handle
    def fixed_update(self, dt):
        if self.game.scene.random.chance(0.02) and self.foe and (foe := self.foe.get()):
            foe.set_active(not foe.switched_on)
    def on_enable(self): self.game.give("wake")
    def on_destroy(self): self.game.variables["last"] = self.entity.id
class Nest(Behaviour):
    def start(self):
        self.game.emit_later(0.9, "reap", who=self.game.spawn("rat", self.entity))
class Pad(Behaviour):
    visitors: set[str] = set()
    def on_trigger_enter(self, other):
        self.visitors.add(other.id)
        if health := other.get(Health):
            health.points -= 1
            if health.points == 0: other.set_parent(self.game.player)
    def on_trigger_exit(self, other): self.game.give("exit")
class Keeper(WorldSystem):
    rings: int = 0
    def on_world_ready(self):
        self.listen("game.start", self.ring)
        self.listen("bell", self.ring)
        self.listen("reap", lambda event: (who := event["who"].get()) and who.destroy())
    def ring(self, event):
        self.rings += 1
        self.game.emit_later(0.2, "bell")
    def on_scene_enter(self, scene):
        if self.game.take("wake", 9): self.game.request_scene(scene.id)
class Builder(SceneSystem):
    built: int = 0
    async def on_scene_load(self, scene):
        for _ in range(self.game.options.get("slowness", 0)): await asyncio.sleep(0)
    def on_scene_enter(self, scene): scene.listen("bell", self.build)
    def build(self, event):
        self.built += 1
        self.scene.set_wall(self.game.random.randint(1, 9), 6, self.built % 2 == 0)
"""


def write_busy_game(game):
    script(game, SCRIPT, "Keeper", "Builder")
    game.archetype("rat", "moth", scripts=running("Wanderer"), children=[thing("tail", "moth", 0.25, 0)])
    for scene in ("hall", "vault"):
        game.door(scene, on="touch")
        pad = thing("pad", "crate", 5.5, 2.5, body={"size": [3, 3], "trigger": True}, scripts=running("Pad"))
        rats = [thing(f"rat{n}", "rat", 2.5 + 2 * n, 5.5, body={"solid": True}) for n in range(3)]
        game.add(scene, pad, thing("nest", "moth", 5.5, 1.5, scripts=running("Nest")), *rats)


def start_busy_game(folder, **settings):
    """The player always heads for the door."""
    run = start_run(folder, **settings)

    def steer(dt, tick):
        run.context.controls = Controls((1 if run.game.current_scene() == "hall" else -1, 0))

    run.phases = {"input": steer, **run.phases}
    return run


def final_hash(run, rate=60):
    while run.game.tick < LAST_TICK:
        run.frame(min(1 / rate, (LAST_TICK - run.game.tick) / 60))
    settle(run)
    assert run.game.tick == LAST_TICK
    return run.state_hash()


if __name__ == "__main__":
    with start_busy_game(sys.argv[1]) as busy:
        print(final_hash(busy))
