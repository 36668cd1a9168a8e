"""A game as plain files that a browser plays."""
