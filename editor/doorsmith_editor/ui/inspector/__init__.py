"""The Inspector panel: a form for whatever is selected."""
