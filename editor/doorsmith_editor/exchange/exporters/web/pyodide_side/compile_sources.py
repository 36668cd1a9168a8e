"""Run inside Pyodide by compile.mjs: compiles each module of /sources.zip into /bytecode.zip."""

import marshal
import warnings
from importlib.util import MAGIC_NUMBER
from zipfile import ZipFile

_UNCHECKED_HEADER = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
"""As PEP 552 has it for bytecode that is never compared with a source file."""

warnings.simplefilter("ignore")
with ZipFile("/sources.zip") as sources, ZipFile("/bytecode.zip", "w") as bytecode:
    for name in sources.namelist():
        # Libraries lose their docstrings, which are a megabyte. A dataclass with none would spend time making one.
        optimize = 0 if name.startswith("doorsmith") else 2
        code = compile(sources.read(name), name, "exec", dont_inherit=True, optimize=optimize)
        bytecode.writestr(f"{name}c", _UNCHECKED_HEADER + marshal.dumps(code))
