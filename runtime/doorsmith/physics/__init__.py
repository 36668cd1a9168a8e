"""The collision map, and the three controllers that move a body on it. Nothing here knows of a run."""
