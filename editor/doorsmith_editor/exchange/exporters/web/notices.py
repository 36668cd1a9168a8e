"""The licences of all that a web export includes."""

from collections.abc import Iterable, Mapping
from importlib.metadata import distribution
from pathlib import Path

from doorsmith_editor.exchange.exporters.playable.notices import notices_text, package_notice, python_notice
from doorsmith_editor.exchange.exporters.web import pins

_PREAMBLE = f"""This game includes the software below, each part under its own licence.

Pyodide {pins.PYODIDE.version} is used under the Mozilla Public License 2.0. Its files are unchanged, but for the
standard library being compiled. Its source code is at https://github.com/pyodide/pyodide

Pyodide holds Python, and with it the libraries whose notices are at https://docs.python.org/3/license.html
"""


def web_notices(wheels: Iterable[Mapping[str, bytes]]) -> str:
    """`wheels` are the contents of those in `pins.WHEELS`."""
    sections = [package_notice(distribution("doorsmith")), (f"Python {pins.PYTHON_VERSION}", python_notice()[1])]
    for pin, files in zip(pins.WHEELS, wheels, strict=True):
        texts = [data.decode(errors="replace") for name, data in files.items() if ".dist-info/licenses/" in name]
        sections.append((f"{pin.name} {pin.version}", "\n\n".join(texts)))
    return notices_text(sections, _PREAMBLE, Path(__file__).with_name("licences"))
