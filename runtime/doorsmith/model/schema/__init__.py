"""What every model is built from: the base class, field types, and the marks that say what a field refers to."""
