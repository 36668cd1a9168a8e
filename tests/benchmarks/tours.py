"""The first sample's tour, beside the same at an earlier commit. It needs the repository's history."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.measuring import Row, call, in_turn

CHECKOUT = Path(__file__).parents[2]
EARLIER = "0ad5e13"
PLAY = """
import pathlib, sys, time
from doorsmith.testing import HeadlessRun
with HeadlessRun(sys.argv[1]) as run:
    steps = pathlib.Path(sys.argv[1], "tours/win.tour").read_text().splitlines()
    start = time.perf_counter()
    run.tour(*steps)
    print((time.perf_counter() - start) * 1e6 / run.game.tick)
"""


def microseconds_a_tick(checkout, project):
    """Each checkout plays its own sample and tour."""
    paths = os.pathsep.join(str(checkout / name) for name in ("runtime", "editor", "resources"))

    def python(*arguments):
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(command, env=os.environ | {"PYTHONPATH": paths}, check=True, capture_output=True).stdout

    python("-m", "doorsmith_editor", "new", project, "--template", "sample")
    return lambda: float(python("-c", PLAY, project))


def tour(scratch):
    call("git", "-C", CHECKOUT, "archive", "--output", scratch / "earlier.zip", EARLIER)
    shutil.unpack_archive(scratch / "earlier.zip", scratch / "earlier")
    now = microseconds_a_tick(CHECKOUT, scratch / "sample")
    ours, theirs = in_turn(5, now, microseconds_a_tick(scratch / "earlier", scratch / "earlier-sample"))
    yield Row("A tick of the first sample's `win.tour`", f"commit {EARLIER}", ours, theirs, 1 / 3, "µs")
