"""Time as whole numbers, so that adding it up never drifts."""

import math

FLICKS_PER_SECOND = 705_600_000
"""Divides evenly by 1000, and by 24, 30, 60, 90, 120, 144 and 240."""


def to_flicks(seconds: float) -> int:
    """Raises `ValueError` if `seconds` is negative or not finite."""
    if not 0 <= seconds < math.inf:
        raise ValueError(f"seconds must be finite and 0 or more, not {seconds}")
    return round(seconds * FLICKS_PER_SECOND)
