"""Health, attacks, hazards and checkpoints."""
