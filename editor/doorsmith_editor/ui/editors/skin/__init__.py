"""The Game tab's Skin section, and the preview of the game's screens."""
