"""Decides whether a game can be won, and whether a player can get stuck. docs/solver.md says how.

`model` lists the game's entities and facts, and `interpreter` runs its logic on them. `actions` tries all that can
happen, and `reachability` says where from. `search` goes through every state. `report` plays the tours that it finds in
the real runtime, and words the verdict. `causes` says why there is no win, and `mends` what would remove a trap.
"""
