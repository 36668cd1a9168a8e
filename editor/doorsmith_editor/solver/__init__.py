"""Decides whether a game can be won, and whether a player can get stuck. docs/solver.md says how.

`model` says what each action does to the game's facts, and `reachability` where it can be done from. `search` goes
through every state. `report` plays the tours that it finds in the real runtime, and words the verdict.
"""
