"""Merging two people's changes to a project. The result is what both meant, or a conflict: it never guesses."""
