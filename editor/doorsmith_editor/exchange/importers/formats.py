"""The suffixes that can be imported. A separate module, so that the window need not load the importers."""

SUFFIXES = (".tmx", ".tmj", ".json", ".world", ".ldtk")
