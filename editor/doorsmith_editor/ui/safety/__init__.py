"""Protecting work: crash recovery, changes on disk, unexpected exceptions and untrusted scripts."""
