"""Building a condition from lists, in step with its typed form."""
