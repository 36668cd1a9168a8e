"""What every importer shares: the neutral description of a map, the files being added, and image helpers."""
