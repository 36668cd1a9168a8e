"""Pickups, chests and crops."""
