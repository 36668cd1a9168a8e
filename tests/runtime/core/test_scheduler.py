import pytest

from doorsmith.core.scheduler import ManualScheduler


@pytest.mark.parametrize("rate", [10, 30, 60, 144])
def test_frames_add_up_to_exactly_one_second(rate):
    scheduler, fired = ManualScheduler(), []
    scheduler.call_later(1, lambda: fired.append(scheduler.now))
    for _ in range(rate):
        assert not fired
        scheduler.advance(1 / rate)
    assert (fired, scheduler.now, len(scheduler)) == ([1], 1, 0)


def test_calls_fire_by_time_then_in_order_of_scheduling():
    scheduler, fired = ManualScheduler(), []
    for seconds, name in [(2, "c"), (1, "a"), (2, "d"), (1, "b")]:
        scheduler.call_later(seconds, lambda name=name: fired.append(name))
    scheduler.call_later(1, lambda: scheduler.call_later(1, lambda: fired.append(scheduler.now)))
    scheduler.advance(5)
    assert fired == ["a", "b", "c", "d", 2]


def test_cancel_and_clear():
    scheduler = ManualScheduler()
    scheduler.call_later(1, lambda: doomed.cancel())
    doomed = scheduler.call_later(1, pytest.fail)
    scheduler.call_later(2, pytest.fail)
    scheduler.advance(1)
    doomed.cancel()
    assert len(scheduler) == 1
    scheduler.clear()
    scheduler.advance(9)
    assert len(scheduler) == 0


def test_an_error_in_a_callback_loses_no_other():
    scheduler, fired = ManualScheduler(), []
    scheduler.call_later(1, lambda: scheduler.advance(1))
    scheduler.call_later(1, lambda: fired.append(1))
    with pytest.raises(RuntimeError, match="its own scheduler"):
        scheduler.advance(3)
    scheduler.advance(0)
    assert (fired, scheduler.now) == ([1], 1)


def test_an_endless_chain_raises_instead_of_hanging():
    scheduler = ManualScheduler()

    def again():
        scheduler.call_later(0, again)

    again()
    with pytest.raises(RuntimeError, match="no delay"):
        scheduler.advance(1)


@pytest.mark.parametrize("seconds", [-1, float("nan"), float("inf")])
def test_bad_times_are_refused(seconds):
    with pytest.raises(ValueError):
        ManualScheduler().advance(seconds)
    with pytest.raises(ValueError):
        ManualScheduler().call_later(seconds, print)
