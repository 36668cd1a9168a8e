"""Making a scene's entities from what was authored, and storing what play changed in them."""
