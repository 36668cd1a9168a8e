"""The `edit` command, which opens the editor."""

from argparse import Namespace

from doorsmith.core.gc_pause import gc_paused
from doorsmith_editor.project.document.document import Document


def edit(options: Namespace) -> int:
    with gc_paused():
        document = Document.open(options.project) if options.project else None  # first, so that a bad one fails at once
        from doorsmith_editor.ui.window.launch import open_editor, run_editor

        window = open_editor(document)
    return run_editor(window)
