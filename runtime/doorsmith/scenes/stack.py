"""The screen stack: a scene, and the menus or dialogues over it."""

from __future__ import annotations

from collections.abc import Iterator
from weakref import WeakValueDictionary

from doorsmith.core.input import Controls
from doorsmith.scenes.canvas import Canvas


class Screen:
    """Something on a stack: a playing scene, or a menu or a dialogue that covers one."""

    text = ""
    """What the game's window shows, in a panel, while this screen covers the scene and draws nothing."""

    def on_enter(self) -> None:
        """It was put on a stack."""

    def on_cover(self) -> None:
        """Another went over it."""

    def on_uncover(self) -> None:
        """It is the top one again."""

    def on_exit(self) -> None:
        """It was taken off its stack."""

    def update(self, dt: float, controls: Controls) -> None:
        """Once a frame while it is the top one."""

    def on_draw(self, canvas: Canvas) -> None:
        """Once a frame while it is the top one. Changing the state from here raises `PhaseError`."""


_stacked: WeakValueDictionary[int, Screen] = WeakValueDictionary()
"""The screens that are on some stack. By `id`, since a script's subclass may be unhashable."""


def is_stacked(screen: Screen) -> bool:
    return id(screen) in _stacked


class SceneStack:
    """Owns its screens. A screen is on one stack at a time."""

    def __init__(self) -> None:
        self._screens: list[Screen] = []
        self.depth = 0

    def __len__(self) -> int:
        return len(self._screens)

    def __iter__(self) -> Iterator[Screen]:
        """From the bottom up."""
        return iter(list(self._screens))

    @property
    def top(self) -> Screen | None:
        return self._screens[-1] if self._screens else None

    def push(self, screen: Screen) -> None:
        """Cover the top screen with this one. Raises `ValueError` if it is on a stack already."""
        _check_not_stacked(screen)
        if below := self.top:
            below.on_cover()
        self._enter(screen)

    def pop(self) -> Screen:
        """Take the top screen off, and uncover the next. Raises `IndexError` if there is none."""
        screen = self._exit_top()
        if below := self.top:
            below.on_uncover()
        return screen

    def replace(self, screen: Screen) -> Screen:
        """Swap the top screen for this one; the one below stays covered. Fails as `push` and `pop` do."""
        _check_not_stacked(screen)
        old = self._exit_top()
        self._enter(screen)
        return old

    def clear(self) -> None:
        """Take every screen off, from the top down, uncovering none."""
        while self._screens:
            self._exit_top()

    def _enter(self, screen: Screen) -> None:
        _stacked[id(screen)] = screen
        self._screens.append(screen)
        self.depth += 1
        screen.on_enter()

    def _exit_top(self) -> Screen:
        if not self._screens:
            raise IndexError("the stack is empty")
        screen = self._screens.pop()
        self.depth -= 1
        del _stacked[id(screen)]
        screen.on_exit()
        return screen


def _check_not_stacked(screen: Screen) -> None:
    if not isinstance(screen, Screen):
        raise TypeError(f"a stack holds instances of Screen, and {screen!r} is not one")
    if is_stacked(screen):
        raise ValueError("this screen is on a stack already; take it off first, or make another")
