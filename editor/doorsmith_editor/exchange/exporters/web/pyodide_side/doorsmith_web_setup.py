"""The first module that a page imports. It lets extension modules be imported from the packages' zip."""

import gc
import sys
from collections.abc import Sequence
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from zipimport import zipimporter

_PACKAGES = "/lib/packages.zip"


class _ZippedExtensionFinder:
    """Unpacks an extension module when it is first imported, since only a real file can be linked."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if not (path and path[0].startswith(_PACKAGES)):
            return None
        try:
            data = zipimporter(_PACKAGES).get_data(name.replace(".", "/") + EXTENSION_SUFFIXES[0])
        except OSError:
            return None
        file = Path("/lib", name + EXTENSION_SUFFIXES[0])
        file.write_bytes(data)
        return spec_from_file_location(name, file)


sys.meta_path.append(_ZippedExtensionFinder)
gc.disable()  # importing makes much that lasts, and no garbage; `WebGame.start` turns it on again
