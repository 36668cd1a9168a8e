"""What the editor loads before its window appears."""

import subprocess
import sys

_START = """
import os, sys
from doorsmith_editor.cli.main import main
from doorsmith_editor.ui.graph.graph_view import GraphView
GraphView.paintEvent = lambda *_: (print(*sys.modules, flush=True), os._exit(0))
main()
"""


def test_the_graph_is_drawn_before_the_engine_the_solver_or_any_form_is_imported(game, tmp_path, monkeypatch):
    for kind in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind))
    done = subprocess.run([sys.executable, "-c", _START, game.path], capture_output=True, text=True, timeout=60)
    loaded = set(done.stdout.split())
    late = {"doorsmith.run", "doorsmith.scenes", "doorsmith_editor.solver.solving", "doorsmith_editor.ui.forms"}
    assert ("doorsmith_editor.ui.workspace.workspace" in loaded, loaded & late) == (True, set())
