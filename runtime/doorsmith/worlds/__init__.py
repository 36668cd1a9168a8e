"""Procedural generation of scenes from settings and a seed. Saves depend on its exact output: see docs/worlds.md."""
