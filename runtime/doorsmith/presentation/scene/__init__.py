"""Laying out the scene: tile chunks, sprites in depth order, lights and particles."""
