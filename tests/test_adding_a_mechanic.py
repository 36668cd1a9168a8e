"""Follows docs/mechanics.md in a copy of the runtime."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from support.games import thing

ROOT = Path(__file__).parents[1]


def follow_the_page(root):
    shutil.copytree(ROOT / "runtime", root / "runtime")
    page = (ROOT / "docs/mechanics.md").read_text("utf-8")
    for path, code in re.findall(r"^`(runtime/\S+)`\n\n```python\n(.*?)```", page, re.MULTILINE | re.DOTALL):
        (root / path).write_text(code, "utf-8")

    def add(path, module, name, *lines):
        text = (file := root / "runtime/doorsmith" / path).read_text("utf-8")
        for after, line in lines:
            text = text.replace(after, f"{after}\n    {line}", 1)
        file.write_text(text.replace("\nfrom doorsmith", f"\nfrom doorsmith.{module} import {name}\nfrom doorsmith", 1))

    field, key = ("chest: Chest | None = None", "altar: Altar | None = None"), ('"chest": Chest,', '"altar": Altar,')
    add("model/components/entity.py", "model.components.altar", "Altar", field, key)
    add("mechanics/registry.py", "mechanics.items.altar", "ALTAR", ("    WALKER,", "ALTAR,"))


def test_the_altar_is_played_saved_and_solved(game, tmp_path):
    def doorsmith(*words):
        command = [sys.executable, "-m", "doorsmith_editor", *map(str, words), "--json"]
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "copy/runtime")}
        return json.loads(subprocess.run(command, env=environment, capture_output=True, check=False).stdout)

    follow_the_page(tmp_path / "copy")
    game.add(
        "hall",
        thing("rose", "moth", 2.5, 5.5, pickup={"item": "rose"}),
        thing("right", "crate", 5.5, 1.5, altar={"needs": "rose", "latch": "open"}),
        thing("wrong", "crate", 7.5, 5.5, altar={"needs": "rose"}),
    )
    game.door("hall", when="latch('open')")
    game.set(goal="has('gem')")
    verdict = doorsmith("solve", game.path)
    assert verdict["winnable"] is True
    assert [trap["message"] for trap in verdict["traps"]] == [
        "Spending the rose on the wrong in Hall leaves no way to win."
    ]
    game.set(items={"rose": {"count": 2}})
    tour = game.write("t.tour", "use right\nsave 1\nload 1\nuse right\nexpect count('rose') == 1 and latch('open')")
    assert doorsmith("play", game.path, "--headless", "--tour", tour)["ok"]
