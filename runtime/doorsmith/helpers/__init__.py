"""Small tools for scripts. Each moves only when its user advances it."""

from doorsmith.core.pipeline import Pending, Pipeline
from doorsmith.core.random_source import RandomSource
from doorsmith.core.scheduler import Scheduler, Timer
from doorsmith.helpers.event_queue import EventQueue, QueuedEvent
from doorsmith.helpers.focus import Focus
from doorsmith.helpers.gauge import Gauge
from doorsmith.helpers.layout import layout_list
from doorsmith.helpers.list_box import ListBox
from doorsmith.helpers.sequence import Sequence
from doorsmith.helpers.state_machine import StateMachine
from doorsmith.helpers.tween import Tween

__all__ = [
    "EventQueue",
    "Focus",
    "Gauge",
    "ListBox",
    "Pending",
    "Pipeline",
    "QueuedEvent",
    "RandomSource",
    "Scheduler",
    "Sequence",
    "StateMachine",
    "Timer",
    "Tween",
    "layout_list",
]
