"""Gameplay built on the engine: moving, using things, danger, rules, timelines, dialogue and menus."""
