"""Edits of generated scenes: their settings, seeds and presets, and baking them."""
