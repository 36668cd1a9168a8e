"""What follows from the items held: upgrades, and what is in each slot."""
