"""How an export tells of its progress, and what it came to."""

from typing import NamedTuple, Protocol


class ExportProgress(Protocol):
    """Either call may raise, to cancel the export. After `commit`, neither is called again."""

    def report(self, text: str, share: float | None = None) -> None: ...

    def commit(self) -> None: ...


class SilentProgress:
    """Progress that nobody watches."""

    def report(self, text: str, share: float | None = None) -> None:
        pass

    def commit(self) -> None:
        pass


class ExportResult(NamedTuple):
    what: str
    """As in "12 maps and 3 tilesets"."""
    left_out: tuple[str, ...] = ()
