"""What tiles and shapes do: drifting, hazards, pits and breaking."""
