"""The files that one import reads: finding them in folders, and reading them as one game."""
