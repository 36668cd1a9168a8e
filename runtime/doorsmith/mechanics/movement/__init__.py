"""Moving a run's entities with the controllers, and their trigger areas."""
