"""The game as the solver sees it: its entities, and the facts that make up a state."""
