"""Tours, their replay in the real runtime, and the verdict."""
