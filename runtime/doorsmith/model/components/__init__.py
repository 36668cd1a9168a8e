"""The components that entities are made of, one family a module."""
