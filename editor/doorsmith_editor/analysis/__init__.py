"""Static analysis of a project: an index of its files, the checks, and the graph's layout. No Qt."""
