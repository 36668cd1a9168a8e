"""Entities, their handles and their components."""
