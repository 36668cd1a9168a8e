"""What the player can reach in one scene, for the canvas. No verdict rests on it."""
