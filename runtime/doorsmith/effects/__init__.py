"""What a run keeps only to be seen or heard. None of it is saved or hashed."""
