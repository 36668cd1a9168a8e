import subprocess
import sys
from pathlib import Path

from doorsmith_editor.project.storage.new_project import create_project

HERE = Path(__file__).parent
RUN_WITHOUT_QT = """
import runpy, sys
sys.modules.update(PySide6=None, shiboken6=None, PIL=None)
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def test_the_sample_is_played_from_its_title_and_gives_plain_frames_with_no_qt_or_pillow(tmp_path, cli):
    create_project(tmp_path / "sample", "sample")
    assert cli("export", tmp_path / "sample", "-o", tmp_path / "out", "--no-solve")[0] == 0
    command = [sys.executable, "-c", RUN_WITHOUT_QT, HERE / "play_sample.py", tmp_path / "out"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=HERE.parents[1])
    assert (done.returncode, done.stdout) == (0, "played\n"), done.stderr
