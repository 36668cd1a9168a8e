"""Switches, plates, blocks, and the gates that follow them."""
