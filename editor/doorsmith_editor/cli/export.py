"""The `export` command."""

from argparse import Namespace
from contextlib import suppress

from doorsmith.model.project.project import read_project
from doorsmith_editor.exchange.exporters.banks import export_saved_banks
from doorsmith_editor.exchange.exporters.formats import FORMATS
from doorsmith_editor.exchange.exporters.progress import SilentProgress
from doorsmith_editor.solver.faults import export_warnings


class _PrintedSteps(SilentProgress):
    """Prints a line as each slow step starts."""

    _last = ""

    def report(self, text: str, share: float | None = None) -> None:
        if text.startswith(("Downloading ", "Compiling ")) and text != self._last:
            with suppress(OSError):  # a closed pipe is no fault of the download's
                print(text, flush=True)
            self._last = text


def export(options: Namespace) -> int:
    for warning in () if options.no_solve else export_warnings(read_project(options.project)):
        print(f"warning: {warning}", flush=True)
    if options.format == "banks":
        exported = export_saved_banks(options.project, options.output, SilentProgress())
    else:
        if options.format == "game":
            print("Making a playable game. The first time, this can take a few minutes.", flush=True)
        project = read_project(options.project)
        chosen = {"target": options.target} if options.target else {"with_zip": True} if options.zip else {}
        exported = FORMATS[options.format].export(project, options.output, _PrintedSteps(), **chosen)
    print(f"Exported {exported.what} to {options.output}")
    for note in exported.left_out:
        print(f"left out: {note}")
    return 0
