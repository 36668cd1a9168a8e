"""The presentation adapter: drawing, the game widget and the player window. Only this family imports Qt."""
