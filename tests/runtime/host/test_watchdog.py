import subprocess
import sys

# Every allocation collects, and a collection on the watchdog's thread lets the game run on, as Qt's destructors do.
# It runs apart, since failing is a segmentation fault.
GAME_THAT_COLLECTS = """
import gc, threading, time
from doorsmith.host.watchdog import ThreadWatchdog

def let_the_game_run(phase, _):
    if phase == "start" and threading.get_ident() != game:
        time.sleep(0.002)

def tick(depth):
    return tick(depth - 1) if depth else time.sleep(0.0002)

game = threading.get_ident()
gc.freeze()
gc.callbacks.append(let_the_game_run)
gc.set_threshold(1)
watchdog = ThreadWatchdog(60)
with watchdog.watching():
    for number in range(3000):
        tick(number * 337 % 900)
watchdog.close()
"""


def test_watching_a_game_does_not_crash_python_when_it_collects():
    done = subprocess.run([sys.executable, "-c", GAME_THAT_COLLECTS], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
