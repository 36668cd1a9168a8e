"""Small edits that remove a trap, each tried by solving the game with it."""
