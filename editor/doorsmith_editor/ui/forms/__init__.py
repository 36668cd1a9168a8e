"""Editors for any model, built from its fields. Each shows a whole value, and sends a whole new one."""
