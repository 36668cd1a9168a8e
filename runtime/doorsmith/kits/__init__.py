"""Gameplay built on the engine: moving, touching, doors, pickups and rules."""
