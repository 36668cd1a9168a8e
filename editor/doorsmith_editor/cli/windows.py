"""The command that opens the editor."""

from argparse import Namespace

from doorsmith.core.collector import collector_paused
from doorsmith.model.project import read_project


def edit(options: Namespace) -> int:
    with collector_paused():
        from doorsmith_editor.ui.shell.launch import open_editor, run_editor

        window = open_editor(read_project(options.project) if options.project else None)
    return run_editor(window)
