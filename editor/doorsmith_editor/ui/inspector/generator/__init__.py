"""The inspector's forms for generated worlds."""
