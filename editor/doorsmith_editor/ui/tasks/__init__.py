"""Long work that keeps the window responsive: on another thread, or in time slices."""
