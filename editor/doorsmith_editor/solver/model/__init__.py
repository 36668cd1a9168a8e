"""The game as the solver sees it: entities, facts, and what each action does to them."""
