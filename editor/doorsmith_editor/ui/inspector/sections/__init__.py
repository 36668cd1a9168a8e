"""Sections that several inspector pages share: components, scripts and custom fields."""
