"""The `edit` command, which opens the editor."""

from argparse import Namespace
from contextlib import suppress

from doorsmith.core.gc_pause import gc_paused
from doorsmith.core.problems import InputError
from doorsmith_editor.ui.window.main_window import show_main_window


def edit(options: Namespace) -> int:
    """The window comes first, since importing the rest and reading the project take most of the start."""
    folder = options.project
    message = f"Opening {folder.resolve().name}…" if folder else "Starting…"
    window = None
    with gc_paused():
        if folder is None or folder.is_dir():
            with suppress(InputError):  # a bad project is reported ahead of a missing display
                window = show_main_window(message)
        from doorsmith_editor.project.document.document import Document

        document = Document.open(folder) if folder else None
        from doorsmith_editor.ui.window.launch import open_editor, run_editor

        editor = open_editor(window or show_main_window(message), document)
    return run_editor(editor)
