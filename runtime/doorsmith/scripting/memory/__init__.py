"""Saving what live scripts remember outside their fields: members, listeners, damage stages and scheduled calls."""
