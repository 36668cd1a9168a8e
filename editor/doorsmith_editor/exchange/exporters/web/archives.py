"""Zip files whose bytes depend on their contents alone."""

import io
from collections.abc import Mapping
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_READABLE_FILE = 0o100644 << 16
_UNIX = 3


def zipped(files: Mapping[str, bytes], compression: int = ZIP_DEFLATED, comment: bytes = b"") -> bytes:
    stream = io.BytesIO()
    with ZipFile(stream, "w") as archive:
        archive.comment = comment
        for name, data in sorted(files.items()):
            entry = ZipInfo(name)
            entry.create_system = _UNIX
            entry.external_attr = _READABLE_FILE
            archive.writestr(entry, data, compression)
    return stream.getvalue()


def unzipped(data: bytes) -> dict[str, bytes]:
    with ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}
