"""Deciding whether a game can be won, and where a player can get stuck. docs/solver.md says how.

In the order in which they work: `cast` lists what is in each scene; `machine` says what doing something leads to;
`deeds` tries all that can be done; `floor` finds where it can be done from; `moves` keeps what matters of both;
`search` goes through every state, held as decision diagrams by `states`; `plans` and `narration` make tours;
`verdict` puts it into words.
"""
