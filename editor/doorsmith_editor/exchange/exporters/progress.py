"""How an export reports its progress and its result."""

from typing import NamedTuple, Protocol


class ExportProgress(Protocol):
    """Either call may raise, to cancel the export. After `commit`, neither is called again."""

    def report(self, text: str, share: float | None = None) -> None: ...

    def commit(self) -> None: ...


class SilentProgress:
    """An `ExportProgress` that ignores every report."""

    def report(self, text: str, share: float | None = None) -> None:
        pass

    def commit(self) -> None:
        pass


class ExportResult(NamedTuple):
    """A summary of a finished export, for the user."""

    what: str
    """As in "12 maps and 3 tilesets"."""
    left_out: tuple[str, ...] = ()
