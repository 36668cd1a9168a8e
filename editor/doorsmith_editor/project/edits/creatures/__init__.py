"""Making an enemy from a sprite sheet and a preset."""
