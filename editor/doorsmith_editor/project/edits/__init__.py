"""Undoable edits of scenes, layers, entities, archetypes, tilesets and assets."""
