"""Copying, transforming and pasting parts of scenes, and the library of saved stamps."""
