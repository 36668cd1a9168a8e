"""Creatures: their brains, how they move, and where they spawn."""
