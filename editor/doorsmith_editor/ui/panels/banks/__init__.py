"""The Banks panel: what each exported bank takes, against the budget."""
