"""A colour over the whole scene that fades away. It is no part of the game's state."""

_STRONGEST = 0.85


class Flash:
    def __init__(self) -> None:
        self.colour = "#ffffff"
        self._left = self._seconds = 0.0

    def begin(self, colour: str, seconds: float) -> None:
        self.colour = colour
        self._left = self._seconds = seconds

    def advance(self, seconds: float) -> None:
        if self._left:
            self._left = max(0.0, self._left - seconds)

    @property
    def opacity(self) -> float:
        return self._left and _STRONGEST * self._left / self._seconds
