"""Importing other editors' files, and exporting games."""
