"""Painting tiles and walls, and the shapes and scatter patterns that brushes make."""
