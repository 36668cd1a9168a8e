"""The names of the files beside a shipped game's executable."""

GAME_FOLDER = "game"
ICON_FILE = "icon.png"
