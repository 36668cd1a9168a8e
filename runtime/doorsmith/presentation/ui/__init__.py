"""Laying out what is drawn over the scene: the HUD, prompts, messages, dialogue, menus and the loading overlay."""
