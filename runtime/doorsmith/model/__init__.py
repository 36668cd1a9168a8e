"""The file format: models of each file, and reading and writing them."""
