"""A whole project in memory, and reading it from its folder."""
