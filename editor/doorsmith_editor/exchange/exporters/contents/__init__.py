"""Choosing what an export holds: what the game uses, what its scripts could load, and what is included by name."""
