"""Importing LDtk projects. `reader` is the entry point."""
