"""Gameplay, one module a mechanic. `registry` lists them all."""
