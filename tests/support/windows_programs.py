"""Reading what Explorer shows of a Windows program."""

import io

import lief
from PIL import Image

lief.disable_leak_warning()


def identity(path):
    """Whether it runs with no console, its version texts, and its icon's images by size."""
    binary = lief.PE.parse(path)
    resources = binary.resources_manager
    (version,) = resources.version
    texts = {entry.key: entry.value for table in version.string_file_info.children for entry in table.entries}
    icons = {icon.width or 256: Image.open(io.BytesIO(bytes(icon.pixels))) for icon in resources.icons}
    return binary.optional_header.subsystem == lief.PE.OptionalHeader.SUBSYSTEM.WINDOWS_GUI, texts, icons
