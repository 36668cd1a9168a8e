"""Each system's numbers for the places on a keyboard, as W3C `KeyboardEvent.code` names."""


def _runs(runs: dict[int, str]) -> dict[int, str]:
    """Each text names the keys from its number on. A letter or a digit is that key, and `-` is a gap."""
    codes = {}
    for first, names in runs.items():
        for number, name in enumerate(names.split(), first):
            if name != "-":
                codes[number] = name if len(name) > 1 else f"Digit{name}" if name.isdigit() else f"Key{name}"
    return codes


# Linux took these numbers from the PC's scan code set 1, which Windows uses.
_PC_KEYS = """
    Escape 1 2 3 4 5 6 7 8 9 0 Minus Equal Backspace
    Tab Q W E R T Y U I O P BracketLeft BracketRight Enter
    ControlLeft A S D F G H J K L Semicolon Quote Backquote
    ShiftLeft Backslash Z X C V B N M Comma Period Slash ShiftRight
    NumpadMultiply AltLeft Space CapsLock F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 NumLock ScrollLock
    Numpad7 Numpad8 Numpad9 NumpadSubtract Numpad4 Numpad5 Numpad6 NumpadAdd
    Numpad1 Numpad2 Numpad3 Numpad0 NumpadDecimal - - IntlBackslash F11 F12
"""

EVDEV = _runs(
    {
        1: _PC_KEYS,
        89: "IntlRo",
        96: "NumpadEnter ControlRight NumpadDivide PrintScreen AltRight",
        102: "Home ArrowUp PageUp ArrowLeft ArrowRight End ArrowDown PageDown Insert Delete",
        117: "NumpadEqual - Pause",
        124: "IntlYen MetaLeft MetaRight ContextMenu",
    }
)
XKB = {number + 8: code for number, code in EVDEV.items()}
"""X11's and Wayland's key codes."""

WINDOWS = _runs(
    {
        0x01: _PC_KEYS,
        0x45: "Pause",
        0x59: "NumpadEqual",
        0x73: "IntlRo",
        0x7D: "IntlYen",
        0xE01C: "NumpadEnter ControlRight",
        0xE035: "NumpadDivide ShiftRight PrintScreen AltRight",
        0xE045: "NumLock - Home ArrowUp PageUp - ArrowLeft - ArrowRight - End ArrowDown PageDown Insert Delete",
        0xE05B: "MetaLeft MetaRight ContextMenu",
    }
)
"""An extended key's has 0xE0 in its high byte."""

MAC = _runs(
    {
        0x00: "A S D F H G Z X C V IntlBackslash B Q W E R",
        0x10: "Y T 1 2 3 4 6 5 Equal 9 7 Minus 8 0 BracketRight O",
        0x20: "U BracketLeft I P Enter L J Quote K Semicolon Backslash Comma Slash N M Period",
        0x30: "Tab Space Backquote Backspace - Escape MetaRight MetaLeft",
        0x38: "ShiftLeft CapsLock AltLeft ControlLeft ShiftRight AltRight ControlRight",
        0x41: "NumpadDecimal - NumpadMultiply - NumpadAdd - NumLock - - - NumpadDivide NumpadEnter - NumpadSubtract",
        0x51: "NumpadEqual Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 - Numpad8 Numpad9",
        0x5D: "IntlYen IntlRo",
        0x7B: "ArrowLeft ArrowRight ArrowDown ArrowUp",
    }
)
"""Virtual key codes, which on macOS go by place."""
