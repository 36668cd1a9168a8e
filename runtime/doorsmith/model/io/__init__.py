"""Reading and writing JSON, and access to the files in a project's folder."""
