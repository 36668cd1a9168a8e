import gc
from contextlib import ExitStack

from doorsmith.core.gc_pause import gc_paused


def test_the_collector_stays_off_until_the_last_of_two_overlapping_pauses_ends():
    first, second = ExitStack(), ExitStack()
    first.enter_context(gc_paused())
    second.enter_context(gc_paused())
    first.close()
    assert not gc.isenabled()
    second.close()
    assert gc.isenabled()
