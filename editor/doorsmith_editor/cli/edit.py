"""The `edit` command, which opens the editor."""

from argparse import Namespace

from doorsmith.core.gc_pause import gc_paused
from doorsmith.model.project.project import read_project


def edit(options: Namespace) -> int:
    with gc_paused():
        from doorsmith_editor.ui.window.launch import open_editor, run_editor

        window = open_editor(read_project(options.project) if options.project else None)
    return run_editor(window)
