"""The game to scale: scenes side by side, with doors where they touch."""
