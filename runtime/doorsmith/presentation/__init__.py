"""What the player sees and does, with no Qt: it turns input into play, and a run into a frame of data."""
