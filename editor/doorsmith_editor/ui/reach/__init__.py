"""The reach overlay."""
