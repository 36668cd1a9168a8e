"""Forms for what is selected, built from the models."""
