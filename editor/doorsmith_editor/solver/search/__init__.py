"""The graph of moves, and the search through its states."""
