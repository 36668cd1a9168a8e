"""The wide editors in the middle of the window: the whole game, and the logic of a scene or an entity."""
