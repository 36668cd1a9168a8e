"""Playing a game with no window, as fast as it will go."""
