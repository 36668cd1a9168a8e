"""`GameFacts` for the solver: the game's logic with time and distance left out.

Each class extends the one before with one job: `state`, `events`, `entities`, `scenes`, `timelines`, `interpreter`.
Where it cannot know what happens, it asks `Memory` to try each possibility.
"""
