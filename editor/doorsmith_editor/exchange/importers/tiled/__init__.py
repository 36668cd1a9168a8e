"""Importing Tiled maps and worlds. `parse` reads the files, and the other modules convert them."""
