"""A game as plain JSON, for other engines."""
