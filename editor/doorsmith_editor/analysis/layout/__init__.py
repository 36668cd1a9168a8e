"""Automatic layout of the scene graph."""
