"""Growing scenes from settings and a seed. Saves depend on every cell that this gives: see docs/worlds.md."""
