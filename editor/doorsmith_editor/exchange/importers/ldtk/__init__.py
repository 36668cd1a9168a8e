"""LDtk projects."""
