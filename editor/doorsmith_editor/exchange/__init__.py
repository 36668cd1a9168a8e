"""Other editors' files, in and out."""
