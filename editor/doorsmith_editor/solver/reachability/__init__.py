"""Where the player can go within one scene."""
