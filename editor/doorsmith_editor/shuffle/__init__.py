"""Moves marked items among marked places by a seed, and proves the result. docs/shuffle.md says how.

`places` finds what is marked, and moves an item. `logic` says what each place needs, and `fill` chooses arrangements by
it. `shuffling` has the solver prove one, `spoilers` lists it, and `output` writes the copy.
"""
