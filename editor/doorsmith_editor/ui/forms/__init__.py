"""Forms built from the fields of any model."""
