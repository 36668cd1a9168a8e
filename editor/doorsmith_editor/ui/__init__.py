"""The editor's window. Only this package of the editor imports Qt."""

import builtins
from importlib import import_module

# PySide wraps `import`, and reads the source of each later module in search of `from __feature__`. We use none.
import_module("PySide6")
builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
