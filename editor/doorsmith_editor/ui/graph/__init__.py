"""The game as a graph: scenes are nodes, and doors are edges."""
