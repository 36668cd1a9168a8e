"""Resolving an entity from its archetypes: its components, its children and its appearance."""
