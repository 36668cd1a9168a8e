"""Packing modules as Pyodide's bytecode, which a page imports several times as fast as their source."""

import tarfile
import tempfile
from collections.abc import Mapping
from pathlib import Path
from zipfile import ZIP_STORED

from doorsmith.core.problems import InputError, Problem
from doorsmith_editor.exchange.exporters.downloads import find_tool, run_tool
from doorsmith_editor.exchange.exporters.progress import ExportProgress
from doorsmith_editor.exchange.exporters.web.archives import unzipped, zipped

PYODIDE_SIDE = Path(__file__).with_name("pyodide_side")


def pyodide_files(package: Path) -> dict[str, bytes]:
    """The contents of Pyodide's npm package."""
    with tarfile.open(package) as archive:
        streams = ((Path(member.name).name, archive.extractfile(member)) for member in archive)
        return {name: stream.read() for name, stream in streams if stream}


def compiled_zip(
    files: Mapping[str, bytes], pyodide: Mapping[str, bytes], progress: ExportProgress, text: str
) -> bytes:
    """A zip of these files, with bytecode in place of each .py. Raises `InputError`."""
    node = find_tool("node", "Node.js")
    sources = {name: data for name, data in files.items() if name.endswith(".py")}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        work = Path(folder)
        for name, data in {**pyodide, "sources.zip": zipped(sources, ZIP_STORED)}.items():
            (work / name).write_bytes(data)
        output = run_tool([node, str(PYODIDE_SIDE / "compile.mjs"), folder, folder], work, progress, text)
        if output is not None:
            message = (
                f"Node.js could not run Pyodide. Install version 20 or newer, and export again. It said:\n{output}"
            )
            raise InputError(Problem("node-failed", "", "", message))
        bytecode = unzipped((work / "bytecode.zip").read_bytes())
    return zipped({name: data for name, data in files.items() if name not in sources} | bytecode)
