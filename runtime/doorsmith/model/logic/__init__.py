"""Rules, actions, timelines, and the expressions that they hold."""
