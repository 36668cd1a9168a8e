"""The process in which the editor's solver runs, and what the two say to each other."""
