"""The systems that a playable game can be made for."""

import platform
import sys

HOST = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
TARGETS = tuple(dict.fromkeys((HOST, "windows")))
"""Those that can be made on this system."""

TITLES = {"windows": "Windows", "linux": "Linux", "macos": "macOS"}


def system_name(target: str = HOST) -> str:
    """The system and the processor that a game exported here runs on."""
    machine = platform.machine() if target == HOST else "AMD64"
    return f"{TITLES[target]} ({'x86_64' if machine == 'AMD64' else machine})"
