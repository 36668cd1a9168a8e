"""What a mechanic declares, and the interfaces that it is written against."""
