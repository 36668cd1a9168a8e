"""A project's own Python: the classes that it extends, and how it is loaded and run."""
