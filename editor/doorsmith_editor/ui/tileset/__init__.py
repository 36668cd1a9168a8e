"""The tileset editor."""
