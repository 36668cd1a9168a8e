"""Changing scene: the order of the steps, loading, and the fades and overlay."""
