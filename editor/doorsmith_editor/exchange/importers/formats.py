"""The files that can be imported. The window asks, and should not have to load the importers to know."""

SUFFIXES = (".tmx", ".tmj", ".json", ".world", ".ldtk")
