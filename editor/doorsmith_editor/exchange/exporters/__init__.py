"""Exporting a project as banks, JSON, Tiled maps or a playable game. `formats` lists them."""
