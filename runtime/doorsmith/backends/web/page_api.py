"""What the page's JavaScript offers to Python. No call raises; one that can fail gives the cause as text."""

from typing import Protocol

from doorsmith.ecs.columns import Floats


class JsBytes(Protocol):
    """A `Uint8Array`, as Pyodide presents it."""

    def to_bytes(self) -> bytes: ...


class PageFiles(Protocol):
    """game-files.js. Files go by their names in the manifest."""

    def request(self, file: str) -> None:
        """Start to download a file, unless it is here or on its way."""

    def size(self, file: str) -> int: ...

    def missingBytes(self, file: str) -> int:
        """0 once the file is here, and decoded if it is an image."""

    def failure(self, file: str) -> str | None:
        """Why the last request failed."""

    def read(self, file: str) -> JsBytes | None:
        """Blocks if the file is not here yet. None if it cannot be downloaded."""

    def forget(self, file: str) -> None:
        """Download it afresh next time, and not from the browser's cache."""


class PageRenderer(Protocol):
    """renderer.js."""

    def draw(self, message: str, rows: Floats) -> None:
        """Draw what `FrameEncoder` made."""

    def measureText(self, text: str, size: int, max_width: float, bold: bool) -> str:
        """The width and the height, as JSON."""

    def keepImages(self, files: str) -> None:
        """The others may be freed. They are a JSON list."""

    def setFont(self, data: bytes | None, bold: bool) -> bool:
        """Gives whether it is a font, and so is now in use."""


class PageAudio(Protocol):
    """audio.js. Sounds go by their files, and voices by number."""

    def load(self, file: str) -> None: ...

    def unload(self, file: str) -> None:
        """Undo one `load`."""

    def play(self, voice: int, file: str, gain: float, loop: bool, pan: float) -> None: ...

    def setGain(self, voice: int, gain: float) -> None: ...

    def stop(self, voice: int) -> None: ...

    def isPlaying(self, voice: int) -> bool: ...

    def setPaused(self, paused: bool) -> None: ...


class PageStorage(Protocol):
    """storage.js."""

    def get(self, key: str) -> str | None: ...

    def set(self, key: str, value: str) -> str | None:
        """Gives the cause if it fails."""

    def remove(self, key: str) -> None: ...

    def keys(self) -> str:
        """As a JSON list."""


class Page(Protocol):
    """The object that main.js hands to `WebGame`."""

    files: PageFiles
    renderer: PageRenderer
    audio: PageAudio
    storage: PageStorage
    canFullScreen: bool
    languages: str
    """Those that the browser asks for, with spaces between them."""

    def setLanguage(self, language: str) -> None:
        """Show the page's own words in it. It is spelt as HTML's `lang` is."""

    def keyLabel(self, code: str) -> str | None: ...

    def setFullScreen(self, wanted: bool) -> None: ...
