"""Block puzzles, as the graph of moves sees them."""
