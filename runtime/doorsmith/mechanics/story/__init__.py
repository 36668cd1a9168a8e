"""Rules, actions, timelines and dialogue."""
