"""The open project, the commands that change it, and the undo history."""
