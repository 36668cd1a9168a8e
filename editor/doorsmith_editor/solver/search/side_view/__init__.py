"""A side-view scene's part of the graph of moves."""
