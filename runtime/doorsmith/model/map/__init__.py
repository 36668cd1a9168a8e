"""Tiles, tilesets, layers, terrains and the settings of generated maps."""
