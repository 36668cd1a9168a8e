import os
import signal
import subprocess
import sys

import pytest

from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits import entity_edits
from doorsmith_editor.solver.process.messages import COMMAND
from doorsmith_editor.ui.solver.solver_process import solver_process


def test_only_changed_scenes_are_sent_and_a_win_is_told_before_the_verdict(qtbot, game):
    game.set(goal="has('gem')")
    document = Document.open(game.path)
    process = solver_process()
    updates = []
    process.updated.connect(updates.append)
    first = process.solve(document.compiler.whole_game(), {}, {})
    started = process.process_id
    entity_edits.move(document, document.project.find_scene("vault"), {"gem": (7.5, 5.5)})
    build = document.compiler.whole_game()
    assert len(list(process.sending_banks(build))) == 1
    process.solve(build, {}, {})
    qtbot.waitUntil(lambda: bool(updates) and updates[-1].is_decided, timeout=60_000)
    process.updated.disconnect(updates.append)
    assert (updates[-1].verdict.is_fine, process.process_id) == (True, started)
    assert first not in {each.number for each in updates}
    assert any(each.verdict and each.verdict.tour and not each.is_decided for each in updates)


@pytest.mark.slow
def test_a_process_that_dies_is_reported_and_started_again(qtbot, game):
    process = solver_process()
    for is_killed in (True, False):
        with qtbot.waitSignal(process.updated, timeout=60_000, check_params_cb=lambda x: x.is_decided) as last:
            process.close()
            process.solve(game.build(), {}, {})
            if is_killed:
                os.kill(process.process_id, signal.SIGTERM)
        assert ("ended before it was done" in last.args[0].verdict.reason) == is_killed


@pytest.mark.slow
def test_the_process_ends_when_the_editors_end_of_its_pipe_closes():
    done = subprocess.run(
        [sys.executable, "-m", "doorsmith_editor", COMMAND], input=b"", capture_output=True, timeout=60
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
