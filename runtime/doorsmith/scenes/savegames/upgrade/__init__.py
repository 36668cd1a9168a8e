"""Fitting a saved state to a version of the game that the designer has edited since."""
