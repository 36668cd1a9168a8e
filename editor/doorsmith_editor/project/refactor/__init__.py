"""Finding what refers to a name, and renaming it everywhere."""
