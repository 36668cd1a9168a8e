"""A game as a folder that runs where no Python is installed."""
