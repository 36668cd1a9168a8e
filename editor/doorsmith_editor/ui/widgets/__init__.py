"""General widgets and layouts. None of them uses the session."""
