"""The language that a game is shown in. No run knows of it."""
