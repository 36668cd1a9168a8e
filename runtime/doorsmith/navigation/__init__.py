"""Finding a way for a body: routes seen from above, and jumps seen from the side."""
