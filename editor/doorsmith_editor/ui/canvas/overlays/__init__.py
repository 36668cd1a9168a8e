"""What the canvas draws over and around a scene that the game does not."""
