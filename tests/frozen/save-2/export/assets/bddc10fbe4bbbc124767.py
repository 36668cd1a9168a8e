from collections import Counter, deque
from dataclasses import dataclass
from enum import Enum
from functools import partial

from doorsmith import Behaviour, Body
from doorsmith.helpers import EventQueue, Focus, Gauge, Pipeline, RandomSource, Sequence, StateMachine, Tween


class Mood(Enum):
    CALM = 1
    ALERT = 2


@dataclass
class Log:
    states: Counter
    recent: deque


class Guard(Behaviour):
    ticks = 0

    def start(self):
        self.mood, self.log = Mood.CALM, Log(Counter(), deque(maxlen=2))
        self.gauge, self.queue, self.dice = Gauge(9), EventQueue(), RandomSource(1)
        self.machine = StateMachine(self.game.scene.scheduler)
        self.machine.add("rest", enter=lambda: self.machine.transition_after(0.1, "watch"))
        self.machine.add("watch", enter=self.wake)
        self.machine.transition("rest")

    def wake(self):
        self.mood, self.slide = Mood.ALERT, Tween(0, 90, 6, "quad_in")
        self.steps = Sequence([(2, partial(self.game.give, "bell"))])
        self.focus, self.pipeline = Focus([self.handle]), Pipeline()
        self.bodies = self.game.scene.query(Body)
        self.queue.push("woke", self.entity.position, self.handle)
        self.machine.transition_after(3, "rest")
        self.game.scene.scheduler.call_later(2.5, self.strike)
        if not self.log.recent:
            self.game.damage.add(self.double)
            self.listen("timeline.ended", self.hear)
        self.log.recent.append(self.game.tick)

    def strike(self):
        self.game.hurt(self.game.player)

    def double(self, hit):
        hit.value.amount *= 2

    def hear(self, event):
        self.game.give("echo")

    def fixed_update(self, dt):
        self.ticks += 1
        self.log.states[self.machine.state] += 1
        if self.mood is Mood.ALERT:
            self.steps.advance(dt)
            counts = [self.ticks, self.log.states["watch"], len(self.queue), len(self.bodies), self.dice.randint(1, 999)]
            self.game.variables["report"] = [*counts, round(self.slide.advance(dt), 3), round(self.gauge.advance(dt), 3)]
