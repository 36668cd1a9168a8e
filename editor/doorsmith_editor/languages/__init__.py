"""Gathering a game's texts, keeping them in PO files, and compiling those for the runtime."""
