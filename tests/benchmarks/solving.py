"""Proving side-view games, and the reach overlay."""

import json
import random
from dataclasses import replace

from PySide6.QtWidgets import QApplication

from benchmarks.measuring import Row, in_turn, peak_megabytes, python, timed
from benchmarks.windows import new_editor, open_project, rest
from doorsmith.banks.compiler import Compiler
from doorsmith.model.project.project import read_project
from doorsmith.testing import HeadlessRun
from doorsmith_editor.project.storage.new_project import create_project
from doorsmith_editor.solver.reach.ledges import Status
from doorsmith_editor.solver.solving import solve
from doorsmith_editor.ui.reach.overlay import ReachOverlay
from support.games import Folder, thing
from support.side_view import hero, level

_SOLVE = """
import json, sys
from pathlib import Path
from benchmarks.measuring import peak_megabytes, timed
from doorsmith.banks.compiler import Compiler
from doorsmith.model.project.project import read_project
from doorsmith_editor.solver.solving import solve
def work():
    assert solve(Compiler(read_project(Path(sys.argv[1]))).whole_game(), 600).is_fine
print(json.dumps([timed(work), peak_megabytes()]))
"""


def metroidvania(scratch):
    create_project(folder := scratch / "bell", "metroidvania")
    compiler = Compiler(project := read_project(folder))
    verdicts = []

    def prove():
        verdicts.append(solve(compiler.whole_game(), 600))
        assert verdicts[-1].is_fine

    def play():
        with HeadlessRun(folder) as run:
            run.tour(*verdicts[0].tour.splitlines())

    cold = timed(prove)
    yield Row("Solving the metroidvania from cold", "playing its winning tour", cold, timed(play), 5)
    yield Row("Peak memory in that", "the limit", peak_megabytes(), 1024, 1, "MB")
    meadow = next(each for each in project.scenes.values() if each.model.id == "meadow")
    walls = meadow.walls.copy()
    walls[2, 10:14] = True
    project.scenes[meadow.path] = replace(meadow, walls=walls, derived={})
    yield Row("Again, after a stroke in one room", "from cold", timed(prove), cold, 0.2)


def rooms(scratch):
    large, usual = (side_view_game(scratch / str(count), count, 32, 14, ledges=5) for count in (100, 10))
    ours, theirs = (json.loads(python(_SOLVE, folder)) for folder in (large, usual))
    yield Row("`solve`, 100 side-view rooms", "10 rooms", ours[0], theirs[0], 12)
    yield Row("`solve`, peak memory", "10 rooms", ours[1], theirs[1], 12, "MB")


def reach(scratch):
    open_project(editor := new_editor(scratch), side_view_game(scratch / "reach", 1, 64, 36, ledges=90), "s0")
    editor.workspace.tabs.canvas.setFocus()
    editor.keys("W", "Shift+J", "Shift+J")  # the overlay is made when it is first shown
    overlay = editor.workspace.session.findChild(ReachOverlay)

    def wait(is_done):
        while not is_done():
            QApplication.processEvents()

    def measure():
        """The overlay is off during the stroke, or its work would be counted as the stroke's."""
        rest(1)
        stroke = timed(editor.drag, *(editor.cell(20 + step, 5) for step in range(8)))
        shown = timed(editor.keys, "Shift+J") + timed(wait, lambda: overlay.reach is not None)
        settled = shown + timed(wait, lambda: not overlay.busy)
        assert list(overlay.reach.ledges.statuses.values()).count(Status.REACHED) > 20
        editor.keys("Shift+J", "Ctrl+Z")
        return stroke, shown, settled

    ((stroke, shown, settled),) = in_turn(5, measure)
    yield Row("The reach overlay after a stroke in a 64 × 36 room, first drawn", "the stroke", shown, stroke, 5)
    yield Row("The same, with every ledge settled", "the stroke", settled, stroke, 5)


def side_view_game(path, count, width, height, ledges):
    """A row of rooms, each with ledges at random above its floor. The gem is in the last."""
    game = Folder(path)
    hero(game, abilities={"air_jump": {"when": "has('wings')"}})
    game.set(goal="has('gem')", scenes=[f"scenes/s{number}.json" for number in range(count)])
    for number in range(count):
        dice = random.Random(number)
        rows = [["."] * width for _ in range(height - 1)] + [["#"] * width]
        for _ in range(ledges):
            x, y = dice.randrange(4, width - 8), height - 1 - 3 * dice.randint(1, height // 3 - 1)
            rows[y][x : x + 4] = "####"
        rows[-2][2] = "@"
        rows[-2][-3] = "*" if number == count - 1 else "."
        ends = (("west", 0.5, number - 1, "east"), ("east", width - 0.5, number + 1, "west"))
        things = [
            thing(name, "moth", x, height - 1.5, door={"to": f"s{to}", "at": at, "on": "use"})
            for name, x, to, at in ends
            if 0 <= to < count
        ]
        things += [thing("wings", "moth", 5.5, height - 1.5, pickup={"item": "wings"})] * (number == count // 2)
        level(game, " ".join(map("".join, rows)), *things, scene=f"s{number}")
    return path
