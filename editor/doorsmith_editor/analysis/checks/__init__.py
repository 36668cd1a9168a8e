"""Checks across the whole project, one module a subject. `run` runs them all."""
