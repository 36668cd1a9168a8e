"""Where the player can go in a side-view scene: a bound on every flight, and proofs by the real controller."""
