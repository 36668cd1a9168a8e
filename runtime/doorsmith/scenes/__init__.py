"""Running scenes: the game's state, live scenes, and the transitions between them."""
