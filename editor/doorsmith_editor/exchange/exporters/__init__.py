"""Everything that a project can be exported as."""
