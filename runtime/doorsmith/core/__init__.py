"""Small parts that know nothing of games: errors, events, the fixed-step loop."""
