"""Laying out the inventory, shops, the map, the minimap, and what scripts draw."""
