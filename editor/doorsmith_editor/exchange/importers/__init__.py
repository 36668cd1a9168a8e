"""Importing Tiled and LDtk files. `apply_import` is the entry point."""
