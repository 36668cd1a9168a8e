"""Reading and editing Windows programs and libraries, with LIEF. It is imported late, as it loads slowly."""

import io
import struct
from collections.abc import Mapping
from typing import TYPE_CHECKING

from doorsmith.core.problems import InputError, Problem

if TYPE_CHECKING:
    import lief

_ICON = 3
_ICON_GROUP = 14
_VERSION = 16
_ENGLISH = 0x0409
_UTF_16 = 1200
_MAX_TITLE = 200
# VS_FIXEDFILEINFO: its signature and version, version 1.0 of file and product, no flags, an application for Windows NT.
_FIXED_INFO = struct.pack("<13I", 0xFEEF04BD, 0x10000, 0x10000, 0, 0x10000, 0, 0x3F, 0, 0x40004, 1, 0, 0, 0)


def imported_libraries(data: bytes) -> set[str]:
    """The names of the DLLs that a file needs, in lower case."""
    binary = _parse(data, imports_only=True)
    names = [each.name for each in binary.imports] + [each.name for each in binary.delay_imports]
    return {str(name).lower() for name in names}


def with_identity(data: bytes, file_name: str, title: str, icons: Mapping[int, bytes]) -> bytes:
    """A program with another name and icon. `icons` holds PNG files, by their size."""
    import lief

    binary = _parse(data)
    resources = {
        _ICON: list(icons.values()),
        _ICON_GROUP: [_icon_group(icons)],
        _VERSION: [_version_info(file_name, title[:_MAX_TITLE])],
    }
    root = binary.resources
    assert root is not None
    for kind, contents in resources.items():
        root.delete_child(kind)
        folder = lief.PE.ResourceDirectory(kind)
        for number, content in enumerate(contents, 1):
            leaf = lief.PE.ResourceData(list(content))
            leaf.id = _ENGLISH
            entry = lief.PE.ResourceDirectory(number)
            entry.add_child(leaf)
            folder.add_child(entry)
        root.add_child(folder)
    # A signature or a checksum would no longer match, which is worse than having none. The signature is the overlay.
    certificates = binary.data_directory(lief.PE.DataDirectory.TYPES.CERTIFICATE_TABLE)
    assert certificates is not None
    certificates.rva = certificates.size = 0
    binary.optional_header.checksum = 0
    config = lief.PE.Builder.config_t()
    config.resources = True
    config.overlay = config.relocations = config.load_configuration = config.tls = config.debug = False
    builder = lief.PE.Builder(binary, config)
    builder.build()
    return builder.raw_bytes()


def _parse(data: bytes, imports_only: bool = False) -> "lief.PE.Binary":
    import lief

    lief.logging.disable()
    lief.disable_leak_warning()  # or it lists its own types as Python exits
    config = lief.PE.ParserConfig()
    config.parse_signature = config.parse_exports = False
    config.parse_rsrc = config.parse_reloc = not imports_only
    if (binary := lief.PE.parse(io.BytesIO(data), config)) is None:
        message = "a program in the Windows player is damaged. Delete Doorsmith's cache folder, and export again"
        raise InputError(Problem("damaged-player", "", "", message))
    return binary


def _icon_group(icons: Mapping[int, bytes]) -> bytes:
    """A GRPICONDIR, which lists the images by their numbers. A size of 256 is written as 0."""
    entries = (
        struct.pack("<4B2HIH", size % 256, size % 256, 0, 0, 1, 32, len(png), number)
        for number, (size, png) in enumerate(icons.items(), 1)
    )
    return struct.pack("<3H", 0, 1, len(icons)) + b"".join(entries)


def _version_info(file_name: str, title: str) -> bytes:
    """A VS_VERSIONINFO, which LIEF reads but cannot write."""
    texts = {"FileDescription": title, "OriginalFilename": file_name, "ProductName": title}
    table = _block(f"{_ENGLISH:04X}{_UTF_16:04X}", b"", *(_block(key, text) for key, text in texts.items()))
    languages = _block("VarFileInfo", b"", _block("Translation", struct.pack("<2H", _ENGLISH, _UTF_16)))
    return _block("VS_VERSION_INFO", _FIXED_INFO, _block("StringFileInfo", b"", table), languages)


def _block(key: str, value: str | bytes, *children: bytes) -> bytes:
    """A node of the version tree: its length, its value's length, whether that is text, its key, and its parts."""
    data = _wide(value) if isinstance(value, str) else value
    block = bytes(6) + _wide(key)
    for part in (data, *children):
        block += bytes(-len(block) % 4) + part
    length = len(data) // 2 if isinstance(value, str) else len(data)
    return struct.pack("<3H", len(block), length, isinstance(value, str) or not data) + block[6:]


def _wide(text: str) -> bytes:
    return f"{text}\0".encode("utf-16-le", errors="replace")
