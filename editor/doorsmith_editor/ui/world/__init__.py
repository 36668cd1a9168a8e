"""The world view: scenes side by side at true scale, with doors where they touch."""
