"""General widgets and layouts. None of them knows the open project."""
