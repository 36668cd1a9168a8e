"""The player's map. It adds no state: what it shows is worked out from the rest."""
