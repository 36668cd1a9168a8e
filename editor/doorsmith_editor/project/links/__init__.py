"""Doors between scenes: connecting and redirecting them, and the doors where scenes touch in the world map."""
