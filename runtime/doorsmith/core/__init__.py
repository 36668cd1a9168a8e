"""Small parts that know nothing of games: errors, events, files, input, time and randomness."""
