"""How game.json spells keys, and the places on a keyboard that each spelling means.

A place is named by its W3C `KeyboardEvent.code`. A letter or a sign means the place that has it on a US keyboard.
"""

from string import ascii_uppercase, digits

PRINTING_KEYS = {
    **{f"Key{letter}": letter for letter in ascii_uppercase},
    **{f"Digit{digit}": digit for digit in digits},
    "Backquote": "`", "Minus": "-", "Equal": "=", "BracketLeft": "[", "BracketRight": "]", "Backslash": "\\",
    "Semicolon": ";", "Quote": "'", "Comma": ",", "Period": ".", "Slash": "/",
    "IntlBackslash": "IntlBackslash", "IntlRo": "IntlRo", "IntlYen": "IntlYen",
}  # fmt: skip
"""The keys whose character depends on the layout, each with its spelling."""

_SPELLINGS = {
    **PRINTING_KEYS,
    **{f"F{number}": f"F{number}" for number in range(1, 25)},
    **{f"Numpad{digit}": f"Num {digit}" for digit in digits},
    "NumpadAdd": "Num +", "NumpadSubtract": "Num -", "NumpadMultiply": "Num *", "NumpadDivide": "Num /",
    "NumpadDecimal": "Num .", "NumpadEqual": "Num =", "NumpadEnter": "Enter", "Enter": "Return",
    "ArrowUp": "Up", "ArrowDown": "Down", "ArrowLeft": "Left", "ArrowRight": "Right",
    "Space": "Space", "Escape": "Esc", "Tab": "Tab", "Backspace": "Backspace", "Insert": "Ins", "Delete": "Del",
    "Home": "Home", "End": "End", "PageUp": "PgUp", "PageDown": "PgDown",
    "ShiftLeft": "Shift", "ShiftRight": "Shift", "ControlLeft": "Control", "ControlRight": "Control",
    "AltLeft": "Alt", "AltRight": "Alt", "MetaLeft": "Meta", "MetaRight": "Meta",
    "CapsLock": "CapsLock", "NumLock": "NumLock", "ScrollLock": "ScrollLock",
    "Pause": "Pause", "PrintScreen": "Print", "ContextMenu": "Menu", "Help": "Help",
    "AudioVolumeUp": "Volume Up", "AudioVolumeDown": "Volume Down", "AudioVolumeMute": "Volume Mute",
    "MediaPlayPause": "Media Play", "MediaStop": "Media Stop", "MediaTrackNext": "Media Next",
    "MediaTrackPrevious": "Media Previous", "BrowserBack": "Back", "BrowserForward": "Forward",
}  # fmt: skip
_SHIFTED = dict(zip('~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./", strict=True))
_ALIASES = {
    "ctrl": "Control", "page up": "PgUp", "page down": "PgDown", "caps lock": "CapsLock", "num lock": "NumLock",
    "number lock": "NumLock", "scroll lock": "ScrollLock", "print screen": "Print", "backtab": "Tab",
}  # fmt: skip

KEY_NAMES = tuple(dict.fromkeys(_SPELLINGS.values()))


def _codes_by_spelling() -> dict[str, tuple[str, ...]]:
    named: dict[str, tuple[str, ...]] = {}
    for code, spelling in _SPELLINGS.items():
        named[spelling] = (*named.get(spelling, ()), code)
    named |= {alias: named[spelling] for alias, spelling in (_SHIFTED | _ALIASES).items()}
    for sign in digits + "+-*/.=":  # the keypad types these too
        named[sign] += named[f"Num {sign}"]
    # A spelling comes before a code of the same name: Enter is the keypad's key.
    return {code.lower(): (code,) for code in _SPELLINGS} | {name.lower(): codes for name, codes in named.items()}


_CODES = _codes_by_spelling()


def key_codes(spelling: str) -> tuple[str, ...]:
    """The places that a spelling means, the main one first. There are none for what a US keyboard lacks."""
    return _CODES.get(spelling.lower(), ())


def key_spelling(code: str) -> str | None:
    """How game.json spells the key at a place. None for a place that cannot be bound."""
    return _SPELLINGS.get(code)


def is_key_name(spelling: str) -> bool:
    """A character that a US keyboard lacks, such as É, is one too: it means the key that prints it for the player."""
    return bool(key_codes(spelling)) or (len(spelling) == 1 and spelling.isprintable() and not spelling.isspace())
