"""The names of what lies beside the program of a shipped game."""

GAME_FOLDER = "game"
ICON_FILE = "icon.png"
