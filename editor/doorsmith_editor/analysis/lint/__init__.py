"""Checks that need only one file. The index runs them as it reads each file."""
