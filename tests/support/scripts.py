"""Scripts for small projects, and ways to watch them run."""

import textwrap

from support.games import thing

HEADER = "import asyncio, sys, time; from dataclasses import dataclass; from doorsmith import *"
CUT = {"fade_out_ms": 0, "fade_in_ms": 0}


def script(game, text, *systems):
    """Write scripts/main.py, whose `note(self, ...)` adds to the run's `notes`. The text begins on line 3."""
    note = "def note(it, *words): it.game.options['notes'].append(words[0] if len(words) == 1 else words)"
    game.write("scripts/main.py", f"{HEADER}\n{note}\n{textwrap.dedent(text).lstrip()}")
    game.set(systems=[f"scripts/main.py:{name}" for name in systems])


def running(name, **props):
    return [{"class": f"scripts/main.py:{name}", "props": props}]


def actor(entity_id, name, x=6.5, y=1.5, **props):
    return thing(entity_id, "moth", x, y, scripts=running(name, **props))


def taken(notes):
    found, notes[:] = list(notes), []
    return found


def frames_of_transition(run, seconds=1 / 60):
    """Run frames until ticks are no longer held or a load has failed, and give the curtain after each."""
    for _ in range(5000):
        run.frame(seconds)
        yield run.director.transition
        if run.failure or not run.holding:
            return
    raise AssertionError("the transition never ended")
