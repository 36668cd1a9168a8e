"""The graph of a dialogue, its preview, and the form of the selected page."""
