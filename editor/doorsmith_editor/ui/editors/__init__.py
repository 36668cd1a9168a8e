"""The editors that open as tabs: the game, logic, archetypes, tilesets and terrains."""
