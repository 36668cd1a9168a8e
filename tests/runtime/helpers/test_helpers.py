from functools import partial
from unittest.mock import Mock

import pytest

from doorsmith.core.scheduler import ManualScheduler
from doorsmith.helpers import EventQueue, Focus, Gauge, QueuedEvent, Sequence, StateMachine, Tween, layout_list


@pytest.mark.parametrize(("ease", "value"), [("linear", 18), ("smoothstep", 15), ("quad_in", 12), ("quad_out", 24)])
def test_tween_curves(ease, value):
    assert Tween(10, 42, 4, ease).advance(1) == value


def test_a_tween_completes_once_exactly_at_its_end():
    report = Mock()
    tween = Tween(0.7, 0.1, 1, on_complete=report)
    for _ in range(60):
        assert not tween.done
        tween.advance(1 / 60)
    assert tween.done and tween.value == 0.1
    tween.advance(1)
    tween.cancel()
    assert report.call_count == 1 and not tween.cancelled


def test_a_tween_of_zero_length_completes_at_once():
    report = Mock()
    tween = Tween(0, 5, 0, on_complete=report)
    assert (tween.value, report.call_count) == (5, 1)
    tween.advance(1)
    assert report.call_count == 1


def test_cancel_freezes_a_tween():
    tween = Tween(0, 4, 4, on_complete=pytest.fail)
    tween.advance(1)
    tween.cancel()
    assert (tween.advance(9), tween.done, tween.cancelled) == (1, False, True)


def test_a_full_queue_drops_the_newest_and_counts_it():
    queue, source = EventQueue(2), object()
    assert [queue.push("hit", n, source) for n in range(3)] == [True, True, False]
    assert (queue.dropped, len(queue), queue.pop()) == (1, 2, QueuedEvent("hit", 0, source))
    assert [event.value for event in queue.drain()] == [1]
    assert queue.pop() is None


def test_one_advance_crosses_many_steps_and_a_sequence_completes_once():
    log, report = [], Mock()
    sequence = Sequence([(0.1, partial(log.append, n)) for n in range(256)], on_complete=report)
    sequence.advance(0.35)
    assert log == [0, 1, 2]
    sequence.advance(0.05)
    assert log == [0, 1, 2, 3]
    sequence.advance(99)
    sequence.advance(99)
    assert (log, report.call_count, sequence.done) == (list(range(256)), 1, True)


def test_a_sequence_can_be_cancelled_from_a_step():
    sequence = Sequence([(0, lambda: sequence.cancel()), (0, pytest.fail)], on_complete=pytest.fail)
    sequence.advance(1)
    assert sequence.cancelled and not sequence.done


class Item:
    active = alive = True

    def get(self):
        return self if self.alive else None


def test_focus_wraps_and_skips_the_dead_and_inactive():
    a, b, c, d, e = items = [Item() for _ in range(5)]
    b.alive = d.active = False
    focus = Focus(items)
    assert [focus.current, focus.next(), focus.next(), focus.next(), focus.previous()] == [a, c, e, a, e]
    assert not focus.select(d) and focus.select(c)
    c.alive = False
    assert [focus.current, focus.next()] == [e, a]
    a.active = e.active = False
    assert [focus.current, focus.next(), Focus([]).previous()] == [None] * 3


def test_row_and_column_layout():
    sizes = [(10, 4), (20, 6), (5, 5)]
    assert layout_list(sizes, gap=1) == [(0, 0), (0, 5), (0, 12)]
    assert layout_list(sizes, "row", gap=2, origin=(1, 9)) == [(1, 9), (13, 9), (35, 9)]


def test_a_gauge_fills_and_resets():
    gauge = Gauge(2)
    assert [gauge.advance(0.5), gauge.full, gauge.advance(9), gauge.full] == [0.25, False, 1, True]
    gauge.reset()
    assert gauge.value == 0


def machine_with(log, scheduler=None):
    machine = StateMachine(scheduler)
    for name in "ab":
        machine.add(
            name, enter=partial(log.append, f"+{name}"), update=log.append, exit=partial(log.append, f"-{name}")
        )
    machine.transition("a")
    return machine


def test_a_timed_transition_follows_the_scheduler_and_not_update():
    log, scheduler = [], ManualScheduler()
    machine = machine_with(log, scheduler)
    machine.transition_after(1, "b")
    machine.update(5)
    assert machine.state == "a"
    scheduler.advance(1)
    assert log == ["+a", 5, "-a", "+b"]


def test_a_timed_transition_ends_with_its_state():
    scheduler = ManualScheduler()
    machine = machine_with([], scheduler)
    for leave in (partial(machine.transition, "b"), machine.stop):
        machine.transition_after(1, "a")
        machine.transition_after(2, "a")
        assert len(scheduler) == 1
        leave()
        assert len(scheduler) == 0
    assert machine.state is None


def test_a_transition_from_a_hook_waits_for_the_one_under_way():
    log = []
    machine = machine_with(log)
    machine.add("via", enter=lambda: (machine.transition("b"), log.append(machine.state)))
    machine.transition("via")
    assert log == ["+a", "-a", "via", "+b"]
    machine.add("spin", enter=lambda: machine.transition("spin"))
    with pytest.raises(RuntimeError, match="keep changing"):
        machine.transition("spin")


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: Tween(0, 1, 1, "bounce"), "there are only 'linear'"),
        (lambda: Gauge(1).advance(-1), "0 or more"),
        (lambda: Sequence([(0, print)] * 257), "at most 256"),
        (lambda: Sequence([(0, None)]), "without calling"),
        (lambda: Focus(["Start"]), "takes handles"),
        (lambda: layout_list([], "grid"), "'row' or 'column'"),
        (lambda: StateMachine().update(1), "no state"),
        (lambda: machine_with([]).transition("z"), "no state 'z'"),
        (lambda: machine_with([]).transition_after(1, "b"), "needs a scheduler"),
    ],
)
def test_misuse_says_what_to_do(misuse, message):
    with pytest.raises((ValueError, TypeError, RuntimeError), match=message):
        misuse()
