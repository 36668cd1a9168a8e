"""Importing in the window: the mapping step, the report, and files dropped on it."""
