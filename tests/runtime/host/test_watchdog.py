import subprocess
import sys

# Qt's destructors let go of the GIL, as this finalizer does. It runs apart, since failing is a segmentation fault.
GAME_WITH_GARBAGE = """
import gc, time
from doorsmith.host.watchdog import ThreadWatchdog

class Garbage:
    def __del__(self):
        time.sleep(0.001)

def tick(depth):
    if depth:
        return tick(depth - 1)
    garbage = Garbage()
    garbage.cycle = garbage
    del garbage
    time.sleep(0.0002)

gc.set_threshold(20)
watchdog = ThreadWatchdog(60)
with watchdog.watching():
    for number in range(800):
        tick(number * 37 % 400)
watchdog.close()
"""


def test_watching_a_game_that_makes_garbage_does_not_crash_python():
    done = subprocess.run([sys.executable, "-c", GAME_WITH_GARBAGE], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
