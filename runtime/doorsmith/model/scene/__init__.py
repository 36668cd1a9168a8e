"""What a scene's file holds, and the tilemap that is decoded from it."""
