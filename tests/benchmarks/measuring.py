"""Timing two things in turn, so that whatever else the machine does weighs on both."""

import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Row:
    work: str
    beside: str
    ours: float
    theirs: float
    most: float
    """The target, as the largest `ours / theirs` that meets it."""
    unit: str = "ms"


def timed(work, *arguments):
    """In milliseconds."""
    start = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - start) * 1000


def in_turn(rounds, *measures):
    """Each measure gives a number, or a tuple of them. This gives their medians."""
    results = zip(*([measure() for measure in measures] for _ in range(rounds)), strict=True)
    return [
        tuple(map(statistics.median, zip(*each, strict=True)))
        if isinstance(each[0], tuple)
        else statistics.median(each)
        for each in results
    ]


def percentile_95(times):
    return statistics.quantiles(times, n=20)[-1]


def call(*command):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout


def python(code, *arguments):
    return call(sys.executable, "-c", code, *arguments)


def peak_megabytes():
    """Of this program alone: unlike getrusage, it does not carry over from the process that started it."""
    line = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    return int(line.split()[1]) / 1024
