"""Parsing Tiled's XML and JSON files into the plain data of `document`."""
