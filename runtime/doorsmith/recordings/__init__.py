"""Recording a run's input, and playing it again."""
