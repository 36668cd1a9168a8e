"""Turning a reader's levels and objects into scenes, entities and archetypes."""
