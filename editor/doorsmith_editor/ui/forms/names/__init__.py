"""Which names a field can hold, for pickers and for expression completion."""
