"""The archetype editor: its preview, its sprite sheet and its forms."""
