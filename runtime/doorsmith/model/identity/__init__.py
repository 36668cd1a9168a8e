"""Stable identities, by which saves and merges know a thing after it is edited or renamed."""
