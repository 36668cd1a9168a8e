"""The terrain editor."""
