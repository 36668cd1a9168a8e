"""Doors, locks, and crossing the edge of a scene."""
