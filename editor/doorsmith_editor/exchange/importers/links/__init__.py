"""Finding the links between maps, however a game spells them."""
