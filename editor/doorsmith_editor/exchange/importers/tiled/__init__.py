"""Tiled's files. Readers fill the types in `document`; converters turn those into a project's."""
