"""The solver in the editor: running it as the project changes, and showing its answer."""
