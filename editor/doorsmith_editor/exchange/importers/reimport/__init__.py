"""Importing a file again: finding its earlier import, following renames, and merging."""
