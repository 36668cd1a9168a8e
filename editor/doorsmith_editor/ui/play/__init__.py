"""Playing inside the editor."""
