"""Equipped items, hooks, lifting and throwing, and the tour steps that use them."""
