import subprocess
import sys


def test_a_host_may_import_pydantic_and_qt_first():
    code = "from pydantic import BaseModel; import PySide6.QtWidgets; import doorsmith"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
