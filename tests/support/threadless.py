"""A program that plays an export as a browser would: `python threadless.py EXPORT TOUR`. It prints JSON."""

import json
import sys
import threading
from pathlib import Path


def refuse(thread):
    raise RuntimeError("can't start new thread")


def main(export, tour):
    import numpy  # noqa: F401 (first, since it may import ctypes itself)

    threading.Thread.start = refuse
    sys.modules.update(dict.fromkeys(["ctypes", "miniaudio", "PIL", "PySide6"]))  # importing any now raises

    from doorsmith.banks.export import open_export
    from doorsmith.host import threadless_host
    from doorsmith.model.project.tour import read_tour
    from doorsmith.run import Run
    from doorsmith.testing.bot import follow_tour

    def play(steps):
        with Run(open_export(export), host=host) as run:
            told = []
            run.context.notices.on("*", lambda notice: told.append(notice["text"]))
            follow_tour(run, read_tour(steps, "tour"), "tour")
            return {"hash": run.state_hash(), "variables": dict(run.game.variables), "told": told}

    host = threadless_host()
    toured = play(tour.read_bytes())
    saved = play(b"use biscuit\nuse biscuit\nsave 1")
    loaded = play(b"load 1\nuse biscuit")
    print(json.dumps({"toured": toured, "saved": saved, "loaded": loaded}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
