"""A game as Tiled maps, tilesets and a world."""
