"""The inspector's pages, one for each kind of selection."""
